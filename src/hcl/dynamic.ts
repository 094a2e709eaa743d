import { peekExpression } from "./native/nodes.js";
import { asKeyword } from "./references.js";
import type { Block, Expression } from "./syntax.js";
import type { Binding } from "./walk.js";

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
