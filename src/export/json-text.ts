// Exports are put together as text: a JavaScript number cannot hold every digit, nor a plain object every name.
import { sortedBy } from "../util/order.js";

/** The JSON text of each member. One that is undefined is left out. */
export type Members = Readonly<Record<string, string | undefined>>;

/** `"a":1,"b":2`, for names of our own that need no escapes. */
export function members(fields: Members): string {
  let text = "";
  for (const name in fields) {
    if (fields[name] !== undefined) text += `${text && ","}"${name}":${fields[name]}`;
  }
  return text;
}

export function record(fields: Members): string {
  return `{${members(fields)}}`;
}

/** An object with names that users chose, sorted. */
export function dictionary<T>(items: Iterable<readonly [string, T]>, toText: (item: T) => string): string {
  const sorted = sortedBy(items, ([name]) => name);
  return `{${sorted.map(([name, item]) => `${JSON.stringify(name)}:${toText(item)}`).join()}}`;
}

/** Go's encoder leaves out empty strings and `false`. */
export function ifSet(value: string | boolean | undefined): string | undefined {
  return value ? JSON.stringify(value) : undefined;
}

export function ifFilled(text: string): string | undefined {
  return text === "{}" || text === "[]" ? undefined : text;
}
