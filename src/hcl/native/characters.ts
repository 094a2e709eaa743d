// Inlined by the bundler: the parser compares these with `charCodeAt` in its innermost loops.
// biome-ignore lint/suspicious/noConstEnum: a plain enum would cost a property load for each comparison
export const enum Char {
  End = -1,
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Ampersand = 38,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Underscore = 95,
  LowerA = 97,
  LowerE = 101,
  LowerZ = 122,
  OpenBrace = 123,
  Pipe = 124,
  CloseBrace = 125,
  Tilde = 126,
  LastAscii = 127,
  /** In generated text, the object replacement character stands for a value that is not known. */
  Hole = 0xfffc,
}

export function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

let unicodeName: RegExp | undefined;

/** Identifier = (ID_Start | "_") (ID_Continue | "-")*. Gives `start` if no name starts there. */
export function endOfName(text: string, start: number): number {
  for (let end = start; end < text.length; end++) {
    const code = text.charCodeAt(end);
    const lower = code | 32;
    if ((lower >= Char.LowerA && lower <= Char.LowerZ) || code === Char.Underscore) continue;
    if (end > start && ((code >= Char.Zero && code <= Char.Nine) || code === Char.Minus)) continue;
    return code > Char.LastAscii ? endOfUnicodeName(text, start) : end;
  }
  return text.length;
}

function endOfUnicodeName(text: string, start: number): number {
  // Joiners and the katakana middle dots became ID_Continue after the Unicode version that the engines use.
  // biome-ignore lint/complexity/useRegexLiterals: a literal's Unicode classes would be built at every start
  unicodeName ??= new RegExp("[\\p{ID_Start}_](?:(?![\\u200c\\u200d\\u30fb\\uff65])[\\p{ID_Continue}-])*", "uy");
  unicodeName.lastIndex = start;
  return unicodeName.test(text) ? unicodeName.lastIndex : start;
}

/** Whether `text` could be written as a bare name. */
export function isIdentifier(text: string): boolean {
  return text !== "" && endOfName(text, 0) === text.length;
}

const FILLER = /\s+|(?:#|\/\/)[^\n]*|\/\*.*?\*\//sy;

/** The offset of the first character from `from` on that is neither white space nor part of a comment. */
export function skipFiller(text: string, from: number): number {
  let offset = from;
  for (FILLER.lastIndex = from; FILLER.test(text); ) offset = FILLER.lastIndex;
  return offset;
}
