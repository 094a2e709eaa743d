import { type Piece, type Range, Source } from "../../diagnostics/source.js";
import type { Origin } from "./evaluation.js";

/** A stretch of generated text, and the place that it comes from. */
export interface Segment extends Pick<Piece, "kind" | "origin" | "escape"> {
  readonly text: string;
  /** For an unknown segment, the expression that could not be worked out. */
  readonly unknown?: Origin | undefined;
}

/** Text that takes the place of a stretch of joined segments. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly by: Segment | undefined;
}

export function computed(text: string, origin: Range): Segment {
  return { kind: "computed", text, origin };
}

export function joinedText(segments: readonly Segment[]): string {
  return segments.map(({ text }) => text).join("");
}

function slice(segment: Segment, from: number, to: number): Segment {
  if (from === 0 && to === segment.text.length) return segment;
  const { source, start } = segment.origin;
  const origin = segment.kind === "literal" ? { source, start: start + from, end: start + to } : segment.origin;
  return { ...segment, origin, text: segment.text.slice(from, to) };
}

/** Of replacements that overlap, the one that starts first and reaches furthest is made. */
export function replace(segments: readonly Segment[], replacements: readonly Replacement[]): Segment[] {
  const waiting = replacements.toSorted((a, b) => b.start - a.start || a.end - b.end);
  const result: Segment[] = [];
  let offset = 0;
  let keepFrom = 0;
  for (const segment of segments) {
    const end = offset + segment.text.length;
    const keepUntil = (until: number): void => {
      const from = Math.max(keepFrom, offset);
      if (from < until) result.push(slice(segment, from - offset, until - offset));
    };
    for (let next = waiting.at(-1); next && next.start < end; next = waiting.at(-1)) {
      waiting.pop();
      if (next.start < keepFrom) continue;
      keepUntil(next.start);
      if (next.by) result.push(next.by);
      keepFrom = next.end;
    }
    keepUntil(end);
    offset = end;
  }
  return result;
}

export function toSource(filename: string, segments: readonly Segment[]): Source {
  let end = 0;
  const pieces = segments
    .filter(({ text }) => text !== "")
    .map(({ text, kind, origin, escape: escapeText }): Piece => {
      end += text.length;
      return { start: end - text.length, end, kind, origin, ...(escapeText && { escape: escapeText }) };
    });
  const confidential = pieces.some(({ origin }) => origin.source.confidential);
  return new Source(filename, joinedText(segments), { pieces, confidential });
}
