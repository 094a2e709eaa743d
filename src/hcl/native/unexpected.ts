import type { Code } from "../../diagnostics/codes.js";
import type { Source } from "../../diagnostics/source.js";
import { quote } from "../../util/wording.js";
import { endOfName } from "./characters.js";

export const ENCODING_ADVICE =
  "The engines read only UTF-8, and this file is in another encoding, such as UTF-16 or a Windows code page. Save it as UTF-8.";

/** Characters that editors, word processors and other languages bring in. */
const ADVICE: readonly (readonly [characters: string, advice: string])[] = [
  ["\r", "Lines must end with LF or CRLF, not with a lone carriage return."],
  ["'`‘’“”„", 'Write strings between straight double quotes (").'],
  [";", "Put each argument on a line of its own, with no semicolon."],
  ["\u00a0\u202f\u3000", "This is a no-break or wide space: replace it with an ordinary one."],
  ["\ufeff", "A byte order mark may stand only at the very start of a file."],
  ["&|", 'The logical operators are "&&" and "||".'],
];

function describe({ text, confidential }: Source, offset: number, length: number): string {
  const found = text.slice(offset, offset + length);
  if (found === "") return "the end of the file";
  if (found === "\n") return "the end of the line";
  if (found === '"') return "a quoted string";
  if (confidential) return endOfName(text, offset) > offset ? "a name" : "something else";
  if (/^[!-~]/.test(found) || endOfName(text, offset) > offset) return quote(found);
  return `the character U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Words the error for whatever stands at `offset` in place of `expectation`. */
export function describeUnexpected(
  source: Source,
  offset: number,
  expectation: string,
): { code: Code; length: number; detail: string } {
  const { text } = source;
  const [character = ""] = text.slice(offset, offset + 2);
  if (character === "\ufffd" || character === "\0")
    return { code: "invalid-encoding", length: 1, detail: ENCODING_ADVICE };
  const length = Math.max(endOfName(text, offset) - offset, character.length);
  const advice = character && ADVICE.find(([characters]) => characters.includes(character))?.[1];
  const detail = `Expected ${expectation}, but found ${describe(source, offset, length)}.${advice ? ` ${advice}` : ""}`;
  return { code: "syntax-error", length: character === "\n" ? 0 : length, detail };
}
