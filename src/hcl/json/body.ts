import type { Report } from "../../diagnostics/diagnostic.js";
import { type Range, Span } from "../../diagnostics/source.js";
import { quote } from "../../util/wording.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";

function opening({ source, start }: Range): Range {
  return new Span(source, start, start + 1);
}

/** The properties of an object, or of all objects in an array. Repeated names are kept. */
function properties(value: Expression, report: Report): Attribute[] {
  const found: Attribute[] = [];
  if (value.kind === "literal" && value.value === null) return found;
  for (const object of value.kind === "tuple" ? value.items : [value]) {
    if (object.kind !== "object") {
      report("invalid-json-structure", object, "Expected an object, or an array of objects.");
      continue;
    }
    for (const { key, value: expression } of object.items) {
      const name = key.kind === "json-string" ? key.value : "";
      const { source, start } = key;
      found.push({ syntax: "json", name, nameRange: key, expression, source, start, end: expression.end });
    }
  }
  return found;
}

/** A JSON value as a body. A property named "//" is a comment. */
export function jsonBody(value: Expression, report: Report): Body {
  const { source, start, end } = value;
  const attributes = properties(value, report).filter((attribute) => attribute.name !== "//");
  return { syntax: "json", source, start, end, attributes, blocks: [], truncated: false };
}

/** What a well-formed property has been read as, so that the blocks in it keep their identity. */
const blocksByProperty = new WeakMap<Attribute, readonly Block[]>();

/** Reads a property as blocks: one level of objects for each label, then a body or an array of bodies. */
export function jsonBlocks(property: Attribute, labelNames: readonly string[], report: Report): readonly Block[] {
  const known = blocksByProperty.get(property);
  if (known?.[0]?.labels.length === labelNames.length) return known;
  let isWellFormed = true;
  const blocks = readBlocks(property, labelNames, (...problem) => {
    isWellFormed = false;
    report(...problem);
  });
  if (isWellFormed) blocksByProperty.set(property, blocks);
  return blocks;
}

function readBlocks(property: Attribute, labelNames: readonly string[], report: Report): Block[] {
  const blocks: Block[] = [];
  const descend = (value: Expression, path: readonly Attribute[]): void => {
    const labelName = labelNames[path.length];
    if (labelName !== undefined) {
      const children = properties(value, report);
      if (children.length === 0) {
        const detail = `Expected a property whose name is the ${labelName} of the ${quote(property.name)} block.`;
        report("wrong-label-count", opening(value), detail);
      }
      for (const child of children) descend(child.expression, [...path, child]);
    } else if (value.kind !== "literal" || value.value !== null) {
      for (const item of value.kind === "tuple" ? value.items : [value]) {
        blocks.push({
          type: property.name,
          typeRange: property.nameRange,
          labels: path.map((label) => label.name),
          labelRanges: path.map((label) => label.nameRange),
          header: opening(value),
          body: jsonBody(item, report),
          source: item.source,
          start: item.start,
          end: item.end,
        });
      }
    }
  };
  descend(property.expression, []);
  return blocks;
}
