import { structuredPatch } from "diff";
import { maskSource } from "../../addresses/source-text.js";
import { isVariableFile } from "../../load/files/folder-kinds.js";
import { displayPath } from "../../util/paths.js";
import type { FileChange } from "./apply.js";

type Hunk = ReturnType<typeof structuredPatch>["hunks"][number];

/** How many unchanged lines to show around a change. Fewer are tried while one of them holds a secret. */
const CONTEXT_SIZES = [3, 2, 1];
/** The literal value of an argument whose name speaks of a secret. */
const SECRET_VALUE = /((?:password|secret|token|(?:access|api|private|secret)_?key)"?\s*[=:]\s*")(?:[^"\\]|\\.)+/gi;
/** A word with a login or a query. */
const MAY_HOLD_LOGIN = /(?<=["\s])[^"\s]*[@?][^"\s]*/g;

function masked(line: string, path: string): string {
  if (isVariableFile(path)) return line.replace(/(?<=^[-+ ]).*\S/, "***");
  const isAddress = (word: string): boolean => word.includes("://") || /\bsource"?\s*[=:]/.test(line);
  return line
    .replace(MAY_HOLD_LOGIN, (word) => (isAddress(word) ? maskSource(word) : word))
    .replace(SECRET_VALUE, "$1***");
}

function hunksOf({ path, before = "", after }: FileChange): Hunk[] {
  const withContext = (context: number): Hunk[] => structuredPatch("", "", before, after, "", "", { context }).hunks;
  const isSecretContext = (line: string): boolean => line.startsWith(" ") && masked(line, path) !== line;
  for (const size of CONTEXT_SIZES) {
    const hunks = withContext(size);
    if (!hunks.some(({ lines }) => lines.some(isSecretContext))) return hunks;
  }
  return withContext(0);
}

/** Whether a line that changes holds a secret, so that `patch` cannot take the diff. */
export function hasMaskedLines(change: FileChange): boolean {
  return hunksOf(change).some(({ lines }) => lines.some((line) => masked(line, change.path) !== line));
}

/** An empty stretch is named by the line before it. */
function stretch(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

/** As Git writes it: `patch` takes a name to end at its first space, unless a tab follows it. */
function headerName(name: string): string {
  if (!/["\\\p{Cc}]/u.test(name)) return name.includes(" ") ? `${name}\t` : name;
  const octal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"${name.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, octal)}"`;
}

/**
 * A change as a unified diff, which `patch -p1` takes in the working directory. It shows no password: such a line is
 * left out of the context or, if it is one that changes, masked.
 */
export function formatFix(change: FileChange): string {
  const name = displayPath(change.path);
  const lines = [
    `--- ${change.before === undefined ? "/dev/null" : headerName(`a/${name}`)}`,
    `+++ ${headerName(`b/${name}`)}`,
  ];
  for (const hunk of hunksOf(change)) {
    lines.push(`@@ -${stretch(hunk.oldStart, hunk.oldLines)} +${stretch(hunk.newStart, hunk.newLines)} @@`);
    for (const line of hunk.lines) lines.push(masked(line, change.path));
  }
  return `${lines.join("\n")}\n`;
}
