import {
  ANY_INPUT,
  ANY_TEXT,
  globTexts,
  isPartial,
  knownEnd,
  knownStart,
  LEADS_UP,
  mayLeadAnywhere,
} from "../guesses/texts.js";

const MAX_PATH_LENGTH = 4096;
const WORKING_FOLDER = /\$\(pwd\)|`pwd`|\$\{PWD\}|\$PWD\b/g;
const SHELL_VALUE = /\$\([^()]*\)|\$\{[^{}]*\}|\$\w+/g;
const QUOTED = [/(?<=")[^"\n]*(?=")/g, /(?<=')[^'\n]*(?=')/g];
const SEPARATORS = /[\s"'`=,;|&()<>:@[\]]+/;

/** The parts of a text that may be paths or globs: all of it, and each word if it is a command line or a document. */
export function pathsIn(text: string): string[] {
  const plain = text.replace(WORKING_FOLDER, ".").replace(/\bfileb?:\/\//g, " ");
  const lines = [plain, plain.replace(SHELL_VALUE, ANY_INPUT), plain.replace(/\\+/g, "/")];
  const words = [...new Set(lines)]
    .flatMap((line) => [
      ...line.split(SEPARATORS),
      ...line.split(/\s+/),
      ...QUOTED.flatMap((quoted) => line.match(quoted) ?? []),
    ])
    .map((word) => word.replace(/^-\w(?=\.\.?\/)/, ""));
  // A plain word of a sentence is no path, though a folder may have its name.
  const candidates = new Set([text.trim(), ...words.filter((word) => /[./]/.test(word))]);
  const paths = [...candidates].filter((word) => word !== "" && word.length < MAX_PATH_LENGTH && !word.includes("\n"));
  return [...new Set(paths.flatMap((word) => [word, ...globTexts(word)]))].filter(saysEnough);
}

/** Nearly any text could be some path. One that is known only in part counts if that part looks like one. */
function saysEnough(word: string): boolean {
  if (!isPartial(word) || word.includes(ANY_TEXT) || LEADS_UP.test(word)) return true;
  if (mayLeadAnywhere(word)) return /\/[^/]+\.\w+$/.test(knownEnd(word));
  return knownStart(word).includes("/") || /\.\w+$/.test(knownEnd(word));
}
