import { dirname, join, resolve } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { Problem, someOf } from "../../util/wording.js";
import { FileProblem, type Files } from "../files/files.js";
import { listFiles } from "./git.js";
import { type Repository, repositoryOf } from "./repository.js";

const CONFIGURATION_NAME = /\.(?:tf|tofu|tfvars|hcl)(?:\.json)?$/;
const SUBMODULE_ADVICE = 'Run "git submodule update --init --recursive"';
const SPARSE_ADVICE = 'Run "git sparse-checkout disable".';

/**
 * A warning for each part of a folder that Git knows of and that is not on disk. Any of them makes an answer about the
 * folder incomplete. Git is run only in a sparse checkout.
 */
export function checkoutGaps(
  files: Files,
  directory: string,
  isExcluded: (folder: string) => boolean = () => false,
): Diagnostic[] {
  const repository = repositoryOf(files, directory);
  if (!repository.isGit) return [];
  const matters = (folder: string): boolean => isWithin(folder, directory) && !isExcluded(folder);
  const details = emptySubmodules(files, repository.top)
    .filter((folder) => matters(folder) || isWithin(directory, folder))
    .map(
      (folder) =>
        `The submodule ${displayPath(folder)} is not checked out, so what it holds is missing from this answer. ${SUBMODULE_ADVICE}, or leave it out with --exclude.`,
    );
  const hidden = hiddenFolders(repository);
  const missing = hidden instanceof Problem ? [] : hidden.filter(matters);
  if (hidden instanceof Problem) details.push(`Git cannot say what this sparse checkout hides. ${hidden.message}`);
  if (missing.length > 0) {
    details.push(
      `This sparse checkout hides configuration in ${someOf(missing, (folder) => displayPath(folder))}. ${SPARSE_ADVICE}`,
    );
  }
  return details.map((detail) => diagnostic("partial-checkout", undefined, detail));
}

/** Why a module's folder that is missing or empty here may well be there when the pipeline plans, if it may. */
export function whyNotCheckedOut(repository: Repository, folder: string): string | undefined {
  const name = displayPath(folder);
  if (emptySubmodules(repository.files, repository.top).some((submodule) => isWithin(folder, submodule)))
    return `${name} is in a submodule that is not checked out. ${SUBMODULE_ADVICE}.`;
  const hidden = hiddenFolders(repository);
  if (!(hidden instanceof Problem) && hidden.includes(folder))
    return `A sparse checkout hides ${name}. ${SPARSE_ADVICE}`;
  // A rule such as `vendor/*` fits only what is inside the folder.
  if (!repository.ignores(folder, true) && !repository.ignores(join(folder, "main.tf"))) return undefined;
  return `Git ignores ${name}, and it holds no module now. If the pipeline puts one there, run that step first.`;
}

/** The folders that `.gitmodules` names. */
export function submodulesOf(files: Files, top: string): string[] {
  const paths = files.textOrEmpty(join(top, ".gitmodules")).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return Array.from(paths, ([, path = ""]) => resolve(top, path)).filter(
    (folder) => folder !== top && isWithin(folder, top) && files.realPath(folder) === folder,
  );
}

/** Git leaves an empty folder for a submodule that is not checked out. */
function emptySubmodules(files: Files, top: string): string[] {
  return submodulesOf(files, top).flatMap((folder) => {
    const entries = files.list(folder);
    if (entries instanceof FileProblem) return [];
    return entries.every(({ name }) => name === ".git") ? folder : emptySubmodules(files, folder);
  });
}

function hiddenFolders(repository: Repository): string[] | Problem {
  const { files, top } = repository;
  return repository.remember("sparse", () => {
    if (files.kind(join(repository.gitFolder, "info", "sparse-checkout")) !== "file") return [];
    const lines = listFiles(top, "-t");
    if (lines instanceof Problem) return lines;
    const skipped = lines.flatMap((line) => (line.startsWith("S ") ? join(top, line.slice(2)) : []));
    const hidden = skipped.filter((path) => CONFIGURATION_NAME.test(path) && files.kind(path) instanceof FileProblem);
    return [...new Set(hidden.map((path) => dirname(path)))];
  });
}
