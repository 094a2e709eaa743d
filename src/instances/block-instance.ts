import type { BlockValues } from "../config/scope/plan/block-values.js";
import type { Scope } from "../hcl/evaluation/scope.js";
import type { Attribute, Expression } from "../hcl/syntax.js";
import { markIf, UNKNOWN, type Value } from "../hcl/values/value.js";

/** The part of a value under a key. Nothing means that there certainly is none. */
function partOf(value: Value, key: string | number): Value | undefined {
  let part: Value | undefined;
  if (value.kind === "unknown") part = value.parts?.get(String(key)) ?? UNKNOWN;
  else if ("entries" in value) part = value.entries.get(String(key));
  else if ("items" in value && typeof key === "number") part = value.items[key];
  return part && markIf(value.sensitive, part);
}

/** The values in one instance of a resource, a provider block or a nested block, worked out on demand. */
export class BlockInstance {
  readonly #values: BlockValues;

  /** @internal */
  constructor(values: BlockValues) {
    this.#values = values;
  }

  /**
   * An argument, or the nested blocks of a type as a tuple, or the part of either at `path`: `value("tags", "Owner")`.
   * It is undefined if the block certainly does not set it, and an unknown value if that cannot be told.
   */
  value(name: string, ...path: (string | number)[]): Value | undefined {
    let value = this.#values.get(name);
    for (const key of path) value = value && partOf(value, key);
    return value;
  }

  /** An object of all the arguments that the block sets, and each type of nested block as a tuple. */
  values(): Value {
    return this.#values.whole();
  }

  /** The nested blocks of a type, with `dynamic` blocks expanded. Undefined if their number is not known. */
  blocks(type: string): BlockInstance[] | undefined {
    return this.#values.blocks(type)?.map((values) => new BlockInstance(values));
  }

  /** An argument as it is written, with its place in the source. */
  attribute(name: string): Attribute | undefined {
    return this.#values.attribute(name);
  }

  /** What names mean in this block, with `count`, `each` and iterators, for `evaluate`. */
  get scope(): Scope {
    return this.#values.names;
  }

  /** The value of any expression, as if it stood in this block. */
  evaluate(expression: Expression): Value {
    return this.#values.names.evaluate(expression);
  }
}
