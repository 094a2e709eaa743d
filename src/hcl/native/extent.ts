/** A line that starts an argument or a block, or closes a block. */
const LANDMARK =
  /([ \t]*)(?:(\})|[A-Za-z_\u0080-\uffff][\w\u0080-\uffff-]*(?:[ \t]*=(?![=>])|(?:[ \t]+"?[\w-]+"?){0,4}[ \t]*\{))/y;
/** In code: a comment, the start of a heredoc, a quote, a bracket or a line break. */
const CODE_TOKEN = /(?:#|\/\/)[^\n]*|\/\*|<<-?([^\s<]{1,100})\r?(?=\n)|["()[\]{}\n]/g;
/** In a string: an escape, the start of a sequence, the closing quote or a line break. */
const STRING_TOKEN = /\\[^\n]|\$\$\{|%%\{|[$%]\{|["\n]/g;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "${": "}", "%{": "}", '"': '"' };

/** Where a broken item ends. */
export interface ItemExtent {
  readonly end: number;
  /** How far the search had to read. */
  readonly readTo: number;
}

/** How many spaces and tabs stand right before `offset`. */
function indentAt(text: string, offset: number): number {
  let from = offset;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  return offset - from;
}

/**
 * Finds the end of the item at `start` without parsing it. If its brackets balance, they decide. If they do not, the
 * indentation does: the item ends before the next one that is indented no deeper, or before the "}" of its block.
 */
export function extentOf(text: string, start: number, limit: number): ItemExtent {
  const indent = indentAt(text, start);
  const awaited: string[] = [];
  let nextSibling: number | undefined;
  let offset = start;
  while (offset < limit) {
    const tokens = awaited.at(-1) === '"' ? STRING_TOKEN : CODE_TOKEN;
    tokens.lastIndex = offset;
    const match = tokens.exec(text);
    if (!match || match.index >= limit) break;
    const [token, heredocMarker] = match;
    offset = tokens.lastIndex;
    if (token === "\n") {
      if (awaited.length === 0) return { end: match.index, readTo: offset };
      LANDMARK.lastIndex = offset;
      const [, lineIndent, closer] = LANDMARK.exec(text) ?? [];
      if (lineIndent !== undefined && lineIndent.length < indent)
        return { end: nextSibling ?? match.index, readTo: offset };
      if (lineIndent?.length === indent && !closer) nextSibling ??= match.index;
      // A string that is left open may go on in the next line, but not in one that looks like an item.
      if (awaited.at(-1) === '"' && lineIndent !== undefined) {
        awaited.pop();
        offset = match.index;
      }
    } else if (token === awaited.at(-1)) {
      awaited.pop();
    } else if (token === "}" && awaited.length === 0) {
      return { end: match.index, readTo: offset };
    } else if (token === "/*" || heredocMarker) {
      offset = heredocMarker ? endOfHeredoc(text, offset, heredocMarker) : endOfComment(text, offset);
    } else if (Object.hasOwn(CLOSERS, token)) {
      awaited.push(CLOSERS[token] as string);
    }
  }
  return { end: nextSibling ?? limit, readTo: Math.max(offset, limit) };
}

function endOfComment(text: string, from: number): number {
  const end = text.indexOf("*/", from);
  return end < 0 ? text.length : end + 2;
}

/** A heredoc that is never closed takes the rest of the file, in which nothing can then be trusted to be code. */
function endOfHeredoc(text: string, from: number, marker: string): number {
  for (let start = from + 1; start < text.length; ) {
    const lineBreak = text.indexOf("\n", start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    if (text.slice(start, end).trim() === marker) return end;
    start = end + 1;
  }
  return text.length;
}
