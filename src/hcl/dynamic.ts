import type { Report } from "../diagnostics/diagnostic.js";
import { peekExpression } from "./native/nodes.js";
import { asKeyword } from "./references.js";
import { readBody, type Schema } from "./schema.js";
import type { Block, Expression } from "./syntax.js";
import type { Binding } from "./walk.js";

const DYNAMIC: Schema = {
  attributes: ["for_each", "iterator", "labels"],
  required: ["for_each"],
  blocks: { content: [] },
};

/** The `content` of a `dynamic` block. It reports what is wrong with the block, whatever its provider expects. */
export function contentOf({ body, labels, header }: Block, report: Report): Block | undefined {
  const refuse: Report = (_code, range, detail) => report("invalid-dynamic-block", range, detail);
  const items = readBody(body, DYNAMIC, refuse);
  const [content, second] = items.blocks;
  const iterator = items.get("iterator")?.expression;
  if (labels.length !== 1) report("invalid-dynamic-block", header, "Give one label: the type of the blocks to make.");
  if (iterator && asKeyword(iterator) === undefined)
    report("invalid-dynamic-block", iterator, "An iterator is a single name, without quotes.");
  if ((second || !content) && !body.truncated)
    report("invalid-dynamic-block", second?.header ?? header, 'A dynamic block needs exactly one "content" block.');
  return content;
}

/** The name that a `dynamic` block binds for its `labels` and `content`: its `iterator`, or else its label. */
export function bindIterator(block: Block, outer: Binding | undefined): Binding {
  const { attributes } = block.body;
  const iterator = attributes.find(({ name }) => name === "iterator");
  const forEach = attributes.find(({ name }) => name === "for_each");
  return {
    name: (iterator && asKeyword(peekExpression(iterator))) ?? block.labels[0] ?? "",
    holds: "iterator",
    // Few walks ask for it, and its tree would stay in memory.
    get collection() {
      return forEach?.expression;
    },
    binder: block,
    outer,
  };
}

/**
 * Whether a JSON value holds what makes sense only in a nested block, at any depth: a `dynamic` block or a comment.
 * Nothing else tells such a block from an argument where there is no schema.
 */
export function looksLikeJsonBlock(value: Expression): boolean {
  return propertiesOf(value).some(
    ([name, inner]) => isJsonDynamic(name, inner) || name === "//" || looksLikeJsonBlock(inner),
  );
}

/** `"dynamic": { LABEL: { "for_each": … } }` */
export function isJsonDynamic(name: string, value: Expression): boolean {
  const hasForEach = (body: Expression): boolean => propertiesOf(body).some(([inner]) => inner === "for_each");
  return name === "dynamic" && propertiesOf(value).some(([, body]) => hasForEach(body));
}

/** The properties of an object, or of the objects in an array. */
function propertiesOf(value: Expression): [name: string, value: Expression][] {
  if (value.kind === "tuple") return value.items.flatMap((item) => (item.kind === "object" ? propertiesOf(item) : []));
  if (value.kind !== "object") return [];
  return value.items.map(({ key, value: inner }) => [key.kind === "json-string" ? key.value : "", inner]);
}
