import { asKeyword } from "../../hcl/references.js";
import type { Block } from "../../hcl/syntax.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { decodeConstraints, type WrittenConstraints } from "./version-constraint.js";

/** OpenTofu's `language` block. */
export interface Language extends Declaration {
  /** The `opentofu` argument of its `compatible_with` block. */
  readonly compatibleWith: WrittenConstraints | undefined;
}

const SCHEMA: DecoderSchema = { attributes: ["edition", "experiments"], blocks: { compatible_with: [] } };
/** Any other argument is left to other software. */
const COMPATIBILITY_SCHEMA: DecoderSchema = { attributes: ["opentofu"], open: true };
const EDITION = "tofu2024";
const LAST_RELEASE_WITHOUT_THE_BLOCK = "1.11.0";

export function decodeLanguage(block: Block, decoder: Decoder): Language | undefined {
  if (decoder.inOverrideFile) {
    const detail = 'A "language" block cannot stand in an override file. Move it to an ordinary file.';
    decoder.report("invalid-override", block.header, detail);
    return undefined;
  }
  const content = decoder.read(block.body, SCHEMA);
  const edition = content.get("edition")?.expression;
  if (edition && asKeyword(edition) !== EDITION) {
    const detail = `The only edition of the language is ${EDITION}, written without quotes. You can remove this argument.`;
    decoder.report("invalid-language", edition, detail);
  }
  for (const experiment of decoder.list(content.get("experiments"))) {
    decoder.report(
      "experiments-unavailable",
      experiment,
      `${decoder.engine.title} has no experiments. Remove this one.`,
    );
  }

  let compatibleWith: WrittenConstraints | undefined;
  for (const { body } of content.blocksOf("compatible_with")) {
    if (compatibleWith) {
      const related = [{ message: "The constraint is here", range: compatibleWith.range }];
      const detail = 'No "compatible_with" block may follow the one that names "opentofu". Merge them.';
      decoder.report("duplicate-block", block.header, detail, related);
    } else {
      const attribute = decoder.read(body, COMPATIBILITY_SCHEMA).get("opentofu");
      compatibleWith =
        attribute && decodeConstraints(attribute, decoder.constant(attribute.expression), "core", decoder);
    }
  }
  if (compatibleWith) checkCompatibility(compatibleWith, decoder);
  return { compatibleWith, block, range: block.header };
}

function checkCompatibility({ constraints, range }: WrittenConstraints, decoder: Decoder): void {
  if (constraints.allows(LAST_RELEASE_WITHOUT_THE_BLOCK)) {
    const detail = 'Releases before 1.12 cannot read a "language" block. Add ">= 1.12" to the constraint.';
    decoder.report("ineffective-version-constraint", range, detail);
  }
}
