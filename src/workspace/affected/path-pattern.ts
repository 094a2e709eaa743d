import { posix, resolve, sep } from "node:path";
import { ANY_BELOW, ANY_NAME, ANY_TEXT, knownPart } from "../guesses/guess.js";

/** The paths that a partly known text may name. */
export interface PathPattern {
  /** The path or, with `rest`, a folder above all of them. Undefined if even the start of the text is unknown. */
  readonly base: string | undefined;
  /** Fits the part of a path after `base`, with `/`. Without a base, it fits whole paths. */
  readonly rest?: RegExp;
  /** Whether it may reach into folders below `base`. */
  readonly isDeep: boolean;
}

const MARKS = new RegExp(`([${ANY_TEXT}${ANY_BELOW}${ANY_NAME}]+)`);
const DEEP_MARK = new RegExp(`[${ANY_TEXT}${ANY_BELOW}]`);
/** Each further gap multiplies the time that a regular expression may take. */
const MOST_GAPS = 3;

function toRegExp(text: string): RegExp {
  const pieces = text.split(MARKS);
  if (pieces.length > 2 * MOST_GAPS + 1) pieces.splice(3, pieces.length - 6, ANY_TEXT);
  const gap = (marks: string): string => (DEEP_MARK.test(marks) ? ".*" : "[^/]*");
  const source = pieces
    .join("")
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    // A name that is wholly unknown may be empty or a dot, and then takes its slash with it.
    .replace(new RegExp(`(?<=^|/)${MARKS.source}/|${MARKS.source}`, "g"), (_, name, part) =>
      name ? `(?:${gap(name)}/)?` : gap(part),
    );
  return new RegExp(`^${source}$`, "s");
}

/**
 * Relative paths start at the root's folder, where the engine runs. An unknown part is taken to lead down from the
 * known start: `strayPattern` has the rest. Gives nothing for a text of which nothing is known.
 */
export function pathPattern(text: string, root: string): PathPattern | undefined {
  const gap = text.search(MARKS);
  if (gap < 0) return whole(resolve(root, text));
  const split = text.lastIndexOf("/", gap) + 1;
  const tail = text.slice(split);
  const ups = tail.split("/").filter((name) => name === "..").length;
  if (text.startsWith(ANY_TEXT)) return strayPattern(text);
  const base = resolve(root, text.slice(0, split), "../".repeat(ups));
  if (ups > 0) return partial(base, ANY_TEXT + posix.normalize(`/${afterLastUp(tail)}`).slice(1));
  // In `${path.module}${var.name}` the start is a whole folder, and "." is no part of a name.
  const [, dots, rest = tail] = new RegExp(`^(\\.\\.?)(${ANY_TEXT}.*)`, "s").exec(tail) ?? [];
  return partial(resolve(base, dots ?? "."), posix.normalize(rest));
}

function afterLastUp(text: string): string {
  return text.replace(/^(?:.*\/)?\.\.(?=\/|$)/s, "");
}

/** Where a text with ANY_TEXT in it may lead, since that may hold `..`: anywhere, so only its end tells anything. */
export function strayPattern(text: string): PathPattern | undefined {
  const end = afterLastUp(text.slice(text.lastIndexOf(ANY_TEXT) + 1));
  if (/^[/.]*$/.test(knownPart(end))) return undefined;
  return partial(undefined, ANY_TEXT + posix.normalize(end));
}

/** A file, or a folder with all that is in it. */
export function whole(path: string): PathPattern {
  return { base: path, isDeep: true };
}

function partial(base: string | undefined, rest: string): PathPattern {
  return { base, rest: toRegExp(rest), isDeep: rest.includes("/") || DEEP_MARK.test(rest) };
}

/** Whether `rest` fits a path below `folder`. */
export function fitsBelow(rest: RegExp, folder: string, path: string): boolean {
  return rest.test(path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1).replaceAll(sep, "/"));
}
