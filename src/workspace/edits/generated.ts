import { basename, dirname, join } from "node:path";
import type { Source } from "../../diagnostics/source.js";
import { FileProblem, type Files } from "../../load/files.js";
import { lookUpwards } from "../../load/repository/index.js";
import { PathRules } from "../../load/repository/path-rules.js";

const OPENING_COMMENTS = /^(?:\s|(?:#|\/\/).*|\/\*[\s\S]*?\*\/)*/;
/** JSON has no comments, so a generator leaves its mark in a first property named "//". */
const JSON_COMMENT = /^\s*\{\s*"\/\/"\s*:\s*(?:"(?:[^"\\]|\\.)*"|\{\s*"metadata")/;
const MARK =
  /\b(?:do not|don't|must not be) (?:manually )?(?:edit|modify|modified)|auto(?:matically|)[- ]?generated|generated (?:automatically|by|from|with|file|code)|(?:is|was) generated|@generated|"metadata"/i;
const GENERATED_NAME = /\.gen(?:erated)?\.(?:tf|tofu)(?:\.json)?$/;
const MAX_HEADER_LENGTH = 4096;

/** What the nearest `.gitattributes` that speaks of the file says of `linguist-generated`. */
function hasGeneratedAttribute(files: Files, path: string): boolean {
  const verdict = lookUpwards(files, `generated:${path}`, dirname(path), (folder, names) => {
    const source = names.includes(".gitattributes") ? files.source(join(folder, ".gitattributes")) : undefined;
    if (!source || source instanceof FileProblem) return undefined;
    const settings = source.text
      .slice(source.contentStart)
      .matchAll(/^([^\s#]\S*)[ \t].*?([-!]?)linguist-generated(=false)?/gm);
    const patterns = Array.from(settings, ([, pattern, unset, isFalse]) =>
      unset || isFalse ? `!${pattern}` : pattern,
    );
    return new PathRules(folder, patterns.join("\n")).verdict(path, false);
  });
  return verdict === true;
}

/** Whether a file's opening comment, its name or `.gitattributes` says that a program writes it. */
export function isGenerated(files: Files, path: string, source: Source): boolean {
  const start = source.text.slice(source.contentStart, MAX_HEADER_LENGTH);
  const header = (source.isJson ? JSON_COMMENT : OPENING_COMMENTS).exec(start)?.[0] ?? "";
  return MARK.test(header) || GENERATED_NAME.test(basename(path)) || hasGeneratedAttribute(files, path);
}
