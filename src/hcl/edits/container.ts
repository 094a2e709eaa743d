import type { Range } from "../../diagnostics/source.js";
import { isWithinRange } from "../../diagnostics/source.js";
import type { Block, Body, Expression, ObjectExpression } from "../syntax.js";

/** What holds attributes: a block, the body of a block or file, or an object such as the value of `tags`. */
export type EditTarget = Block | Body | ObjectExpression;

/** An attribute of a body, or an item of an object. */
export interface Item extends Range {
  /** Undefined for a key that is computed. */
  readonly name: string | undefined;
  readonly value: Expression;
}

/** Any target, seen in one way. Its range has the braces, which only a file lacks. */
export interface Container extends Range {
  readonly kind: "file" | "block" | "object";
  /** With those of override files. */
  readonly items: readonly Item[];
  readonly blocks: readonly Block[];
}

/** The name that an object's key spells out. Undefined if it is computed. */
export function keyName(key: Expression): string | undefined {
  if (key.kind === "key") return key.name;
  return key.kind === "string" || key.kind === "json-string" ? key.value : undefined;
}

export function containerOf(target: EditTarget): Container {
  if ("items" in target) {
    const { source, start, end } = target;
    const items = target.items.map(({ key, value }) => ({
      source,
      start: key.start,
      end: value.end,
      name: keyName(key),
      value,
    }));
    return { kind: "object", source, start, end, items, blocks: [] };
  }
  const { source, start, end, attributes, blocks } = "body" in target ? target.body : target;
  const items = attributes.map(({ source, start, end, name, expression }) => ({
    source,
    start,
    end,
    name,
    value: expression,
  }));
  return { kind: start === 0 ? "file" : "block", source, start, end, items, blocks };
}

/** The items or blocks that are written between a container's own braces. */
export function writtenIn<T extends Range>(container: Range, parts: readonly T[]): T[] {
  return parts.filter((part) => isWithinRange(part, container));
}
