import type { Budget } from "../values/budget.js";

const MAY_JOIN = /\r|[^\0-\u02ff]/;
/** The segmenter takes quadratic time on long texts. */
const CHUNK = 256;

let segmenter: Intl.Segmenter | undefined;

/** What a reader sees as characters. Where each is one code unit, that is the text itself. */
export function characters(text: string, budget: Budget): string | string[] {
  if (!MAY_JOIN.test(text)) return text;
  segmenter ??= new Intl.Segmenter("und");
  const found: string[] = [];
  for (let offset = 0, end = 0; offset < text.length; offset = end) {
    end = offset + CHUNK + Number((text.codePointAt(offset + CHUNK - 1) ?? 0) > 0xffff);
    const chunk = (found.pop() ?? "") + text.slice(offset, end);
    budget.spend(chunk.length * 4);
    for (const { segment } of segmenter.segment(chunk)) found.push(segment);
  }
  return found;
}

export function sliceCharacters(text: string, budget: Budget, start: number, end?: number): string {
  const part = characters(text, budget).slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

export function codePoints(text: string): string[] {
  return [...text];
}

/** The engines change case one code point at a time: ß stays ß, and a final Σ becomes σ. */
export function changeCase(text: string, method: "toUpperCase" | "toLowerCase"): string {
  if (!/[^\0-\x7f]/.test(text)) return text[method]();
  const change = (point: string): string => {
    const changed = point[method]();
    if (changed.length === point.length) return changed;
    if (/[ᾀ-ᾇᾐ-ᾗᾠ-ᾧᾳῃῳ]/.test(point)) return String.fromCharCode(point.charCodeAt(0) + (point < "ᾳ" ? 8 : 9));
    return point === "İ" ? "i" : point;
  };
  return codePoints(text).map(change).join("");
}
