import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { memoize } from "../util/memoize.js";

/** Enough to tell places apart, and little enough that a file of one huge line costs no more than another. */
const MAX_CONTEXT_LENGTH = 200;

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}

/** For each line, the nearest line at or above it that starts a top-level block. */
export const headersOf = /* @__PURE__ */ memoize((source: Source): readonly string[] => {
  let header = "";
  return source.text.split("\n").map((line) => {
    if (/^[a-z].*\{/.test(line.slice(0, MAX_CONTEXT_LENGTH))) header = squeezed(line.slice(0, line.indexOf("{")));
    return header;
  });
});

/** Where a finding is, in words that stay the same when lines move or are laid out anew. */
export interface FindingContext {
  /** The header of the top-level block that it is in. */
  readonly header: string;
  /** The first line of what it points at. */
  readonly marked: string;
}

export function contextOf({ range }: Diagnostic): FindingContext {
  if (!range) return { header: "", marked: "" };
  const { source, start, end } = range;
  const [marked = ""] = source.text.slice(start, Math.min(end, start + MAX_CONTEXT_LENGTH)).split("\n", 1);
  return { header: headersOf(source)[source.editorPosition(start).line] ?? "", marked: squeezed(marked) };
}

/** What a finding says, less the parts that change with unrelated edits: line numbers, a suggested name, other roots. */
export function gistOf({ code, detail }: Diagnostic): string {
  if (code === "shared-state") return code;
  return `${code} ${detail.replace(/(?<=\.\w+):\d+(:\d+)?/g, "").replace(/ Did you mean .*/, "")}`;
}
