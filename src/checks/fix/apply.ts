import { existsSync, readFileSync } from "node:fs";
import * as diff from "diff";
import { displayPath } from "../../util/paths.js";
import { writeWhole } from "../../util/write-whole.js";
import type { Fix } from "./declare-providers.js";

/** Writes a fix to disk atomically. Gives false, and writes nothing, if the file has changed since it was read. */
export function applyFix({ path, before, after }: Fix): boolean {
  if ((existsSync(path) ? readFileSync(path, "utf8") : undefined) !== before) return false;
  writeWhole(path, after);
  return true;
}

/** A fix as a unified diff, which `git apply` and `patch -p1` take in the working directory. */
export function formatFix({ path, before, after }: Fix): string {
  const name = displayPath(path);
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = diff;
  const oldName = before === undefined ? "/dev/null" : `a/${name}`;
  return createTwoFilesPatch(oldName, `b/${name}`, before ?? "", after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
