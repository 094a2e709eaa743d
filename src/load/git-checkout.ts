import { dirname, join, resolve } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { git, records } from "../util/git.js";
import { displayPath, isWithin } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { someOf } from "../util/some-of.js";
import { FileProblem, type Files } from "./files.js";
import { enclosingRepository } from "./repository.js";

const CONFIGURATION_NAME = /\.(?:tf|tofu|tfvars|hcl)(?:\.json)?$/;

/**
 * A warning for each part of a folder that Git knows of and that is not on disk. Any of them makes an answer about the
 * folder incomplete. Git is run only in a sparse checkout.
 */
export function checkoutGaps(
  files: Files,
  directory: string,
  isExcluded: (folder: string) => boolean = () => false,
): Diagnostic[] {
  const top = enclosingRepository(files, directory);
  if (top === undefined) return [];
  const matters = (folder: string): boolean => isWithin(folder, directory) && !isExcluded(folder);
  const details = emptySubmodules(files, top)
    .filter((folder) => matters(folder) || isWithin(directory, folder))
    .map(
      (folder) =>
        `The submodule ${displayPath(folder)} is not checked out, so what it holds is missing from this answer. Run "git submodule update --init --recursive", or leave it out with --exclude.`,
    );
  const hidden = hiddenFolders(files, top);
  const missing = hidden instanceof Problem ? [] : hidden.filter(matters);
  if (hidden instanceof Problem) details.push(`Git cannot say what this sparse checkout hides. ${hidden.message}`);
  if (missing.length > 0) {
    const names = someOf(missing, (folder) => displayPath(folder));
    details.push(`This sparse checkout hides configuration in ${names}. Run "git sparse-checkout disable".`);
  }
  return details.map((detail) => diagnostic("partial-checkout", undefined, detail));
}

/** Where Git keeps a working tree's own data. In a submodule or a linked working tree, `.git` is a file that names it. */
export function gitFolder(files: Files, top: string): string {
  const path = join(top, ".git");
  return resolve(top, /^gitdir: (.*)/.exec(textOf(files, path))?.[1] ?? path);
}

/** Git leaves an empty folder for a submodule that is not checked out. */
function emptySubmodules(files: Files, top: string): string[] {
  const paths = textOf(files, join(top, ".gitmodules")).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return Array.from(paths, ([, path = ""]) => resolve(top, path)).flatMap((folder) => {
    if (folder === top || !isWithin(folder, top) || files.realPath(folder) !== folder) return [];
    const entries = files.list(folder);
    if (entries instanceof FileProblem) return [];
    return entries.every(({ name }) => name === ".git") ? folder : emptySubmodules(files, folder);
  });
}

function hiddenFolders(files: Files, top: string): string[] | Problem {
  if (files.kind(join(gitFolder(files, top), "info", "sparse-checkout")) !== "file") return [];
  const output = git(top, "ls-files", "-z", "-t");
  if (output instanceof Problem) return output;
  const skipped = records(output).flatMap((line) => (line.startsWith("S ") ? join(top, line.slice(2)) : []));
  const hidden = skipped.filter((path) => CONFIGURATION_NAME.test(path) && files.kind(path) instanceof FileProblem);
  return [...new Set(hidden.map((path) => dirname(path)))];
}

function textOf(files: Files, path: string): string {
  const source = files.source(path);
  return source instanceof FileProblem ? "" : source.text;
}
