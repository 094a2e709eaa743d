// Exports are put together as text: a JavaScript number cannot hold every digit, nor a plain object every name.
import { sortedBy } from "../util/collections.js";

/** The JSON text of each member. One that is undefined is left out. */
export type Members = Readonly<Record<string, string | undefined>>;

/** An object with names of our own, which need no escapes. */
export function record(fields: Members): string {
  const written: string[] = [];
  for (const name in fields) if (fields[name] !== undefined) written.push(`"${name}":${fields[name]}`);
  return `{${written.join()}}`;
}

export function array(items: readonly string[]): string {
  return `[${items.join()}]`;
}

/** A member's JSON text, or a function that writes it. */
export type StreamedMember = readonly [name: string, value: string | undefined | (() => void)];

/** Writes an object piece by piece, for a document that may be too long for one string. */
export function writeObject(write: (text: string) => void, members: Iterable<StreamedMember>): void {
  let separator = "";
  write("{");
  for (const [name, value] of members) {
    if (value === undefined) continue;
    write(`${separator}${JSON.stringify(name)}:`);
    if (typeof value === "string") write(value);
    else value();
    separator = ",";
  }
  write("}");
}

export function writeArray<T>(write: (text: string) => void, items: Iterable<T>, writeItem: (item: T) => void): void {
  let separator = "";
  write("[");
  for (const item of items) {
    write(separator);
    writeItem(item);
    separator = ",";
  }
  write("]");
}

/** What a writer writes, as data. */
export function parsed<T>(writeAll: (write: (text: string) => void) => void): T {
  const pieces: string[] = [];
  writeAll((piece) => pieces.push(piece));
  return JSON.parse(pieces.join(""));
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
