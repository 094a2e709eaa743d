import { posix, resolve, sep } from "node:path";
import {
  ANY_BELOW,
  ANY_INPUT,
  ANY_NAME,
  ANY_TEXT,
  knownEnd,
  knownPart,
  knownStart,
  MARK_CLASS,
  mayLeadAnywhere,
} from "../guesses/texts.js";

/** The paths that a text may name. */
export interface PathPattern {
  /** The path or, with `rest`, a folder above all of them. Undefined if they may be anywhere. */
  readonly base: string | undefined;
  /** Stands for the part of a path after `base`, with `/` and with marks. Without a base it stands for whole paths. */
  readonly rest?: string | undefined;
}

const GAPS = new RegExp(`(${MARK_CLASS}+)`);
/** A name that is wholly unknown may be empty or a dot, and then takes its slash with it. */
const NAMES_AND_GAPS = new RegExp(`(?<=^|/)${GAPS.source}/|${GAPS.source}`, "g");
/** Beside an unknown part, two dots may be a whole name too. */
const UPS = new RegExp(`(?<=^|/|${MARK_CLASS})\\.\\.(?=$|/|${MARK_CLASS})`, "g");
/** Each further gap multiplies the time that a regular expression may take. */
const MAX_GAPS = 3;

const isDeepGap = (gap: string): boolean => gap.replaceAll(ANY_NAME, "") !== "";

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

export function patternKey({ base, rest }: PathPattern): string {
  return `${base ?? ""}\0${rest ?? "\0\0"}`;
}

/** Tests the part of a path after a pattern's base. */
export function restMatcher(rest: string): RegExp {
  const pieces = rest.split(GAPS);
  if (pieces.length > 2 * MAX_GAPS + 1) pieces.splice(3, pieces.length - 6, ANY_BELOW);
  const any = (gap: string): string => (isDeepGap(gap) ? ".*" : "[^/]*");
  const source = escapeRegExp(pieces.join("")).replace(NAMES_AND_GAPS, (_, name, part) =>
    name ? `(?:${any(name)}/)?` : any(part),
  );
  return new RegExp(`^${source}$`, "s");
}

/** Whether a pattern may reach into the folders below its base. */
export function isDeep({ rest }: PathPattern): boolean {
  return rest === undefined || rest.includes("/") || isDeepGap(rest.match(new RegExp(MARK_CLASS, "g"))?.join("") ?? "");
}

/** The paths that a text names when the engine runs in `start`. Gives nothing if it may name any path at all. */
export function pathPattern(text: string, start: string): PathPattern | undefined {
  if (mayLeadAnywhere(text)) return anywherePattern(text);
  const known = knownStart(text);
  if (known === text) return { base: resolve(start, text) };
  const folder = known.slice(0, known.lastIndexOf("/") + 1);
  const tail = text.slice(folder.length);
  const ups = tail.match(UPS)?.length ?? 0;
  const base = resolve(start, folder, "../".repeat(ups));
  if (ups > 0) return { base, rest: ANY_BELOW + posix.normalize(`/${afterLastUp(tail)}`).slice(1) };
  // In `${path.module}${var.name}` the start is a whole folder, and "." is no part of a name.
  const rest = tail.startsWith(`.${ANY_BELOW}`) || tail.startsWith(`.${ANY_INPUT}`) ? tail.slice(1) : tail;
  return { base, rest: posix.normalize(rest).replace(/\/$/, "") };
}

/** Only the end of such a text tells anything. */
function anywherePattern(text: string): PathPattern | undefined {
  const end = afterLastUp(text.slice(text.lastIndexOf(ANY_TEXT) + 1));
  if (/^[/.]*$/.test(knownPart(end))) return undefined;
  return { base: undefined, rest: ANY_BELOW + posix.normalize(end).replace(/\/$/, "") };
}

export function afterLastUp(text: string): string {
  return text.split(UPS).at(-1) ?? "";
}

/** A pattern for the files below each folder that another pattern fits. One without a rest covers those already. */
export function filesBelow({ base, rest }: PathPattern): PathPattern {
  return { base, rest: rest === undefined ? undefined : `${rest}/${ANY_BELOW}` };
}

/** The part of a path that the rest of a pattern stands for. */
export function partAfter(base: string | undefined, path: string): string {
  const start = base === undefined ? 0 : base.length + (base.endsWith(sep) ? 0 : 1);
  return path.slice(start).replaceAll(sep, "/");
}

/** What each path that fits a rest ends in. */
export function certainEnd(rest: string): string {
  return knownEnd(rest).replace(/^\//, "");
}
