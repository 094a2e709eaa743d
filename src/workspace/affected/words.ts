import { trimmed } from "../guesses/text-functions.js";
import {
  ANY_INPUT,
  ANY_TEXT,
  globTexts,
  holesIn,
  isExact,
  knownEnd,
  knownPart,
  knownStart,
  leadsUp,
  mapKnown,
  mapStart,
  mayLeadAnywhere,
  replaceKnown,
  splitKnown,
  type Text,
} from "../guesses/texts.js";

const MAX_PATH_LENGTH = 4096;
const WORKING_FOLDER = /\$\(pwd\)|`pwd`|\$\{PWD\}|\$PWD\b/g;
const SHELL_VALUE = /(\$\([^()]*\)|\$\{[^{}]*\}|\$\w+)/;
const SEPARATORS = /[\s"'`=,;|&()<>:@[\]]+/;

/** The parts of a text that may be paths or globs: all of it, and each word if it is a command line or a document. */
export function pathsIn(text: Text): Text[] {
  const plain = mapKnown(text, (piece) => piece.replace(WORKING_FOLDER, ".").replace(/\bfileb?:\/\//g, " "));
  const withSlashes = mapKnown(plain, (piece) => piece.replace(/\\+/g, "/"));
  const lines = new Set([plain, replaceKnown(plain, SHELL_VALUE, () => ANY_INPUT), withSlashes]);
  const words = [...lines].flatMap((line) => [
    ...splitKnown(line, SEPARATORS),
    ...splitKnown(line, /\s+/),
    ...['"', "'"].flatMap((quote) => splitKnown(line, quote).slice(1, -1)),
  ]);
  // A plain word of a sentence is no path, though a folder may have its name.
  const pathLike = [...new Set(words)].filter((word) => /[./]/.test(knownPart(word)));
  const withoutOptions = pathLike.map((word) => mapStart(word, (start) => start.replace(/^-\w(?=\.\.?\/)/, "")));
  const isOneLine = (known: string): boolean => known.length < MAX_PATH_LENGTH && !known.includes("\n");
  const paths = [trimmed(text), ...withoutOptions].filter((word) => word !== "" && isOneLine(knownPart(word)));
  return [...new Set(paths.flatMap((word) => [word, ...globTexts(word)]))].filter(saysEnough);
}

/** Nearly any text could be some path. One that is known only in part counts if that part looks like one. */
function saysEnough(word: Text): boolean {
  if (isExact(word) || holesIn(word).includes(ANY_TEXT) || leadsUp(word)) return true;
  if (mayLeadAnywhere(word)) return /\/[^/]+\.\w+$/.test(knownEnd(word));
  return knownStart(word).includes("/") || /\.\w+$/.test(knownEnd(word));
}
