import { posix, resolve, sep } from "node:path";
import { ANY_NAME, ANY_TEXT } from "../guesses/guess.js";

/** The paths that a partly known text may name. */
export interface PathPattern {
  /** The path or, with `rest`, a folder above all of them. Undefined if even the start of the text is unknown. */
  readonly base: string | undefined;
  /** Fits the part of a path after `base`, with `/`. Without a base, it fits whole paths. */
  readonly rest: RegExp | undefined;
}

const MARKS = new RegExp(`([${ANY_TEXT}${ANY_NAME}]+)`);
/** Each further gap multiplies the time that a regular expression may take. */
const MOST_GAPS = 3;

function toRegExp(text: string): RegExp {
  const pieces = text.split(MARKS);
  if (pieces.length > 2 * MOST_GAPS + 1) pieces.splice(3, pieces.length - 6, ANY_TEXT);
  const source = pieces
    .map((piece, index) => {
      if (index % 2 === 1) return piece.includes(ANY_TEXT) ? ".*" : "[^/]*";
      return piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    })
    .join("")
    // The unknown part may be empty, or a dot.
    .replace(/(?<=^|\/)\.\*\//g, "(?:.*/)?");
  return new RegExp(`^${source}$`, "s");
}

/**
 * Relative paths start at the root's folder, where the engine runs. An unknown part is taken to lead down from the
 * known start, not up. Gives nothing for a text of which nothing is known.
 */
export function pathPattern(text: string, root: string): PathPattern | undefined {
  const gap = text.search(MARKS);
  if (gap < 0) return { base: resolve(root, text), rest: undefined };
  const split = text.lastIndexOf("/", gap) + 1;
  const tail = text.slice(split);
  const ups = tail.split("/").filter((name) => name === "..").length;
  if (text.startsWith(ANY_TEXT)) {
    const end = tail.split(MARKS).at(-1) ?? "";
    return ups > 0 || /^[/.]*$/.test(end)
      ? undefined
      : { base: undefined, rest: toRegExp(ANY_TEXT + posix.normalize(end)) };
  }
  const base = resolve(root, text.slice(0, split), "../".repeat(ups));
  if (ups > 0) return { base, rest: toRegExp(ANY_TEXT) };
  // In `${path.module}${var.name}` the start is a whole folder, and "." is no part of a name.
  const [, dots, rest = tail] = new RegExp(`^(\\.\\.?)(${ANY_TEXT}.*)`, "s").exec(tail) ?? [];
  return { base: resolve(base, dots ?? "."), rest: toRegExp(posix.normalize(rest)) };
}

/** Whether `rest` fits a path below `folder`. */
export function fitsBelow(rest: RegExp, folder: string, path: string): boolean {
  return rest.test(path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1).replaceAll(sep, "/"));
}
