import { formatResourceAddress } from "../../addresses/target.js";
import type { Reference } from "../../hcl/references.js";
import type { Decoder } from "../decoder.js";

/** What a reference starts with: `var.region.name` has the kind "var", the name "region" and the address "var.region". */
export interface Subject {
  readonly kind:
    | "resource"
    | "action"
    | "self"
    | "var"
    | "local"
    | "module"
    | "count"
    | "each"
    | "path"
    | "terraform"
    | "tofu";
  readonly name: string;
  readonly address: string;
}

const NAMESPACES = ["var", "local", "module", "count", "each", "path", "terraform"];

/** Gives nothing for a reference that is too short to name anything, such as `var` or `data.aws_ami`. */
export function subjectOf({ root, steps }: Reference, { engine }: Pick<Decoder, "engine">): Subject | undefined {
  if (root === "self") return { kind: root, name: root, address: root };
  const [first, second] = steps.slice(0, 2).map((step) => (step.kind === "attribute" ? step.name : undefined));
  if (first === undefined) return undefined;
  if (NAMESPACES.includes(root) || (root === "tofu" && engine.namespaces.includes(root))) {
    return { kind: root as Subject["kind"], name: first, address: `${root}.${first}` };
  }
  if (root === "action" && engine.namespaces.includes(root)) {
    return second === undefined ? undefined : { kind: root, name: second, address: `action.${first}.${second}` };
  }
  if (root !== "data" && root !== "ephemeral" && root !== "resource") {
    return { kind: "resource", name: first, address: `${root}.${first}` };
  }
  if (second === undefined) return undefined;
  const address = formatResourceAddress({ mode: root === "resource" ? "managed" : root, type: first, name: second });
  return { kind: "resource", name: second, address };
}

/** Like `subjectOf`, and reports a reference that names nothing. */
export function decodeSubject(reference: Reference, decoder: Pick<Decoder, "engine" | "report">): Subject | undefined {
  const subject = subjectOf(reference, decoder);
  if (!subject) {
    const detail =
      "This reference names nothing. Write it with dots, as in var.region, aws_vpc.main or data.aws_ami.base.";
    decoder.report("invalid-reference", reference, detail);
  }
  return subject;
}
