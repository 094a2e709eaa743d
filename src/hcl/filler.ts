const FILLER = /\s+|(?:#|\/\/)[^\n]*|\/\*.*?\*\//sy;

/** The offset of the first character from `from` on that is neither white space nor part of a comment. */
export function skipFiller(text: string, from: number): number {
  let offset = from;
  for (FILLER.lastIndex = from; FILLER.test(text); ) offset = FILLER.lastIndex;
  return offset;
}
