import type { AttributeSchema, BlockSchema, NestedBlockSchema } from "../../config/schemas/schema-types.js";
import { type BodyShape, shapeOf } from "../../config/schemas/shape.js";
import type { Code } from "../../diagnostics/codes.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { contentOf } from "../../hcl/dynamic.js";
import { argumentNamed, missingItemRange, readBody } from "../../hcl/schema.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { addToGroup } from "../../util/collections.js";
import { didYouMean, plural, quote } from "../../util/wording.js";
import { checkArgument, checkDeprecation } from "./values.js";

/** These findings have codes of their own, so that they can be told from mistakes in the language itself. */
const OWN_CODES: Partial<Record<Code, Code>> = {
  "unsupported-argument": "unknown-provider-argument",
  "unsupported-block": "unknown-provider-block",
  "missing-argument": "missing-provider-argument",
};

/** Checks a body and all below it. If an override file changed it, `original` must hold the required arguments. */
export function checkBody(body: Body, schema: BlockSchema, report: Report, original = body): void {
  const shape = shapeOf(schema);
  const content = readBody(body, shape.syntax, (code, ...rest) => report(OWN_CODES[code] ?? code, ...rest));
  for (const attribute of content.attributes)
    checkArgument(attribute, shape.attributes.get(attribute.name) as AttributeSchema, report);

  const byType = new Map<string, Block[]>();
  for (const block of content.blocks) {
    const type = checkBlock(block, shape, report);
    addToGroup(byType, type, block);
    const clash = shape.blocks.has(type) && content.get(type);
    if (clash)
      report("unknown-provider-block", block.header, `${quote(type)} is also set as an argument. Use one form.`);
  }
  if (body.truncated) return;
  for (const [type, nested] of shape.blocks) checkCount(type, byType.get(type) ?? [], nested, body, report);
  for (const [name, { required }] of shape.attributes) {
    if (!required || byType.has(name) || original.attributes.some((attribute) => attribute.name === name)) continue;
    const advice = content.get(name) ? " The engine does not count an override file's." : "";
    report("missing-provider-argument", missingItemRange(body), `This block needs ${quote(name)}.${advice}`);
  }
}

/** Gives the type of the block, or of the blocks that it generates. */
function checkBlock(block: Block, shape: BodyShape, report: Report): string {
  const isDynamic = block.type === "dynamic";
  const type = isDynamic ? (block.labels[0] as string) : block.type;
  const range = isDynamic ? (block.labelRanges[0] as Range) : block.typeRange;
  const nested = shape.blocks.get(type);
  if (!nested) {
    const advice = shape.attributes.has(type)
      ? " It is an argument: use a for expression."
      : didYouMean(type, shape.blocks.keys());
    report("unknown-provider-block", range, `There is no block named ${quote(type)} to generate here.${advice}`);
    return type;
  }
  checkDeprecation(type, range, shape.attributes.get(type) ?? nested.block, report);
  const content = isDynamic ? contentOf(block, report) : block;
  if (content) checkBody(content.body, nested.block, report);
  const labels = argumentNamed(block.body, "labels");
  if (isDynamic && Boolean(labels) !== (nested.nesting_mode === "map")) {
    if (labels) report("unknown-provider-argument", labels.nameRange, `A ${quote(type)} block takes no labels.`);
    else report("missing-provider-argument", missingItemRange(block.body), 'This block needs "labels".');
  }
  return type;
}

function checkCount(
  type: string,
  blocks: readonly Block[],
  nested: NestedBlockSchema,
  body: Body,
  report: Report,
): void {
  const { nesting_mode: mode, min_items: least = 0, max_items = 0 } = nested;
  if (blocks.length === 0 && least === 0) return;
  const written = blocks.filter((block) => block.type !== "dynamic");
  if (mode === "map") {
    const labels = new Set<string | undefined>();
    for (const block of written) {
      if (labels.has(block.labels[0]))
        report("wrong-block-count", block.header, `Another ${quote(type)} block has this label.`);
      labels.add(block.labels[0]);
    }
    return;
  }
  const most = mode === "single" || mode === "group" ? 1 : max_items;
  const count = (limit: number): string => plural(limit, `${quote(type)} block`);
  const surplus = most > 0 && written[most];
  if (surplus) report("wrong-block-count", surplus.header, `At most ${count(most)} may stand here.`);
  // A dynamic block may generate any number.
  if (written.length < least && written.length === blocks.length)
    report("wrong-block-count", missingItemRange(body), `This block needs at least ${count(least)}.`);
}
