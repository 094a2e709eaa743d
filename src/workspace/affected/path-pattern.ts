import { resolve, sep } from "node:path";
import { withSlashes } from "../../util/paths.js";
import {
  ANY_BELOW,
  ANY_NAME,
  ANY_TEXT,
  holesIn,
  isExact,
  join,
  keyOf,
  knownEnd,
  knownPart,
  knownStart,
  mapStart,
  mayLeadAnywhere,
  partsOf,
  splitKnown,
  type Text,
  tidyPath,
  widest,
} from "../guesses/texts.js";

/** The paths that a text may name. */
export interface PathPattern {
  /** The path or, with `rest`, a folder above all of them. Undefined if they may be anywhere. */
  readonly base: string | undefined;
  /** Stands for the part of a path after `base`, with `/` and with holes. Without a base it stands for whole paths. */
  readonly rest?: Text | undefined;
}

/** A `..` in a known piece. The ends of the piece count as slashes, since the hole beside it may hold one. */
const UP = /(?<=^|\/)\.\.(?=$|\/)/;
/** Each further hole multiplies the time that a regular expression may take. */
const MAX_HOLES = 3;

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

export function patternKey({ base, rest }: PathPattern): string {
  return `${rest === undefined ? "" : keyOf(rest)} ${base ?? ""}`;
}

/** Tests the part of a path after a pattern's base. */
export function restMatcher(rest: Text): RegExp {
  const parts = [...partsOf(rest)];
  const holes = parts.flatMap((part, index) => (isExact(part) ? [] : index));
  const [second = 0, lastButOne = 0] = [holes[1], holes.at(-2)];
  if (holes.length > MAX_HOLES) parts.splice(second, lastButOne - second + 1, ANY_BELOW);
  const sourceOf = (name: Text): string =>
    partsOf(name)
      .map((part) => (isExact(part) ? escapeRegExp(part) : part === ANY_NAME ? "[^/]*" : ".*"))
      .join("");
  const folders = splitKnown(join(parts), "/");
  const last = sourceOf(folders.pop() ?? "");
  // A name that is wholly unknown may be empty or a dot, and then takes its slash with it.
  const start = folders.map((name) =>
    name !== "" && knownPart(name) === "" ? `(?:${sourceOf(name)}/)?` : `${sourceOf(name)}/`,
  );
  return new RegExp(`^${start.join("")}${last}$`, "s");
}

/** Whether a pattern may reach into the folders below its base. */
export function isDeep({ rest }: PathPattern): boolean {
  return rest === undefined || knownPart(rest).includes("/") || widest(holesIn(rest)) !== ANY_NAME;
}

/** The paths that a text names when the engine runs in `start`. Gives nothing if it may name any path at all. */
export function pathPattern(text: Text, start: string): PathPattern | undefined {
  if (isExact(text)) return { base: resolve(start, text) };
  if (mayLeadAnywhere(text)) return anywherePattern(text);
  const known = knownStart(text);
  const folder = known.slice(0, known.lastIndexOf("/") + 1);
  const name = known.slice(folder.length);
  const tail = mapStart(text, () => name);
  const ups = splitKnown(tail, UP).length - 1;
  const base = resolve(start, folder, "../".repeat(ups));
  if (ups > 0)
    return { base, rest: join([ANY_BELOW, mapStart(tidyPath(afterLastUp(tail)), (end) => end.replace(/^\//, ""))]) };
  // In `${path.module}${var.name}` the start is a whole folder, and "." is no part of a name.
  return { base, rest: tidyPath(name === "." && holesIn(tail)[0] !== ANY_NAME ? mapStart(tail, () => "") : tail) };
}

/** For a text that may start anywhere, such as `${unknown}/app.zip`: any path that ends as it does. */
function anywherePattern(text: Text): PathPattern | undefined {
  const parts = partsOf(text);
  const end = afterLastUp(join(parts.slice(parts.lastIndexOf(ANY_TEXT) + 1)));
  return /^[/.]*$/.test(knownPart(end)) ? undefined : { base: undefined, rest: join([ANY_BELOW, tidyPath(end)]) };
}

export function afterLastUp(text: Text): Text {
  return splitKnown(text, UP).at(-1) ?? "";
}

/** A pattern for the files below each folder that another pattern fits. One without a rest covers those already. */
export function filesBelow({ base, rest }: PathPattern): PathPattern {
  return { base, rest: rest === undefined ? undefined : join([rest, ANY_BELOW], "/") };
}

/** The part of a path that the rest of a pattern stands for. */
export function partAfter(base: string | undefined, path: string): string {
  const start = base === undefined ? 0 : base.length + (base.endsWith(sep) ? 0 : 1);
  return withSlashes(path.slice(start));
}

/** What each path that fits a rest ends in. */
export function certainEnd(rest: Text): string {
  return knownEnd(rest).replace(/^\//, "");
}
