import { compact } from "../../hcl/compact.js";
import { referencesIn } from "../../hcl/references.js";
import type { Content } from "../../hcl/schema.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { ownBody } from "./meta-arguments.js";
import { subjectOf } from "./subject.js";

/** A `provisioner` block. */
export interface Provisioner extends Declaration {
  readonly type: string;
  readonly when: "create" | "destroy";
  readonly onFailure: "fail" | "continue";
  readonly connection: Block | undefined;
  /** The provisioner's own settings. */
  readonly body: Body;
}

const SCHEMA: DecoderSchema = {
  attributes: ["when", "on_failure"],
  blocks: { _: [], connection: [], lifecycle: [] },
  open: true,
};
const REMOVED_TYPES = ["chef", "habitat", "puppet", "salt-masterless"];

export function decodeProvisioners(content: Content, decoder: Decoder): readonly Provisioner[] {
  return compact(content.blocksOf("provisioner").map((block) => decodeProvisioner(block, decoder)));
}

function decodeProvisioner(block: Block, decoder: Decoder): Provisioner {
  const type = block.labels[0] ?? "";
  if (REMOVED_TYPES.includes(type)) {
    const detail = `The ${quote(type)} provisioner no longer exists. Run the tool with "remote-exec" or "local-exec".`;
    decoder.report("invalid-provisioner", block.header, detail);
  }
  const content = decoder.read(block.body, SCHEMA);
  decoder.reserved(content, "lifecycle");
  const when = decoder.choice(content.get("when"), ["create", "destroy"], true);
  const onFailure = decoder.choice(content.get("on_failure"), ["fail", "continue"], true);
  const connection = decoder.single(content, "connection");
  if (when === "destroy") {
    checkDestroyTimeReferences(content.rest, decoder);
    if (connection) checkDestroyTimeReferences(connection.body, decoder);
  }
  return { type, when, onFailure, connection, body: ownBody(content, decoder), block, range: block.header };
}

/** When a resource is destroyed, whatever else it referred to may be gone. */
export function checkDestroyTimeReferences(body: Body, decoder: Decoder): void {
  for (const reference of body.attributes.flatMap(({ expression }) => referencesIn(expression))) {
    const subject = subjectOf(reference, decoder);
    if (subject?.address === "count.index" || subject?.address === "each.key") continue;
    if (["self", "path", "terraform", "tofu"].includes(subject?.kind ?? reference.root)) continue;
    const detail =
      "A destroy-time provisioner and its connection can refer only to self, count.index, each.key, path and the workspace.";
    decoder.report("invalid-reference", reference, detail);
  }
}
