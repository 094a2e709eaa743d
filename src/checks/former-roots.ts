import { dirname } from "node:path";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import type { GitChange } from "../load/repository/change.js";
import type { Root } from "../load/root.js";
import { addToGroup } from "../util/groups.js";
import type { CheckOptions, CheckResult } from "./checker.js";
import { CODES_OF_MISSING_SOURCES } from "./new-findings.js";
import { BUILT_IN_RULES } from "./rules/index.js";

/**
 * The roots to check at the merge base, to learn which of the present findings it had. The folder of each finding is
 * among them, since a module that is called now may have stood alone then.
 */
export function formerRoots(roots: readonly Root[], present: CheckResult, change: GitChange): Root[] {
  const [first] = roots;
  if (!first || present.diagnostics.length === 0) return [];
  const formerFolders = new Map<string, string[]>();
  for (const [path, formerPath] of change.renames()) addToGroup(formerFolders, dirname(path), dirname(formerPath));

  const formerLoaders = new Map<Loader, Loader>();
  const former = new Map<string, Root>();
  const add = (folder: string, { loader }: Root): void => {
    const before = formerLoaders.get(loader) ?? loader.with({ fileSystem: change.before });
    formerLoaders.set(loader, before);
    for (const path of [folder, ...(formerFolders.get(folder) ?? [])]) {
      if (!former.has(path) && !(before.files.list(path) instanceof FileProblem)) former.set(path, before.root(path));
    }
  };
  for (const root of roots) add(root.directory, root);
  for (const { range } of present.diagnostics) if (range) add(dirname(range.source.filename), first);
  return [...former.values()];
}

/** A rule that finds nothing now need not run at the merge base, unless its findings can excuse another's. */
export function formerOptions(options: CheckOptions, present: CheckResult): CheckOptions {
  const found = new Set(present.diagnostics.map(({ code }) => code));
  if (found.has("unconstrained-provider")) for (const code of CODES_OF_MISSING_SOURCES) found.add(code);
  const codes = [...BUILT_IN_RULES, ...(options.rules ?? [])].map(({ code }) => code);
  return { ...options, disable: codes.filter((code) => !found.has(code)) };
}
