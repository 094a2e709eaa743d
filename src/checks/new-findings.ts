import { dirname } from "node:path";
import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { FileProblem } from "../load/files.js";
import type { GitChange } from "../load/git-change.js";
import type { Loader } from "../load/loader.js";
import type { Root } from "../load/root.js";
import { addToGroup } from "../util/groups.js";
import { displayPath } from "../util/paths.js";
import type { CheckOptions, CheckResult } from "./checker.js";
import { contextOf, gistOf } from "./finding-context.js";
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

/** A rule that finds nothing now need not run at the merge base. */
export function formerOptions(options: CheckOptions, present: CheckResult): CheckOptions {
  const found = new Set(present.diagnostics.map(({ code }) => code));
  const codes = [...BUILT_IN_RULES, ...(options.rules ?? [])].map(({ code }) => code);
  return { ...options, disable: codes.filter((code) => !found.has(code)) };
}

/** A finding in terms that can be compared across a change. */
interface Description {
  readonly finding: Diagnostic;
  readonly gist: string;
  readonly context: string;
  readonly file: string;
}

/** From the surest to the loosest. An older finding excuses only one, so one more of a kind is always new. */
const WAYS_TO_MATCH: readonly ((description: Description) => string)[] = [
  ({ gist, context, file }) => `${gist}\n${context}\n${file}`,
  // The block has moved to another file of its module.
  ({ gist, context, file }) => `${gist}\n${context}\n${dirname(file)}`,
  // The block was renamed, or the module's first use of a provider is now another one.
  ({ gist, file }) => `${gist}\n${dirname(file)}`,
  // The block has moved to another folder.
  ({ gist, context }) => `${gist}\n${context}`,
];

/** A word that may be a path, less the full stop of its sentence. */
const PATH_IN_MESSAGE = /[^\s"(),:]{0,1000}[^\s"(),:.]/g;

/** Gives a message the present names of the renamed files and folders that it mentions. */
function pathRenamer(presentPaths: ReadonlyMap<string, string>): (text: string) => string {
  const names = new Map<string, string>();
  for (const [formerPath, path] of presentPaths) {
    names.set(displayPath(formerPath), displayPath(path));
    names.set(displayPath(dirname(formerPath)), displayPath(dirname(path)));
  }
  names.delete(".");
  const rename = (path: string): string => {
    const slash = path.lastIndexOf("/");
    return names.get(path) ?? (slash > 0 ? rename(path.slice(0, slash)) + path.slice(slash) : path);
  };
  return (text) => (names.size > 0 ? text.replace(PATH_IN_MESSAGE, rename) : text);
}

/** Leaves out the findings that were there before a change, also where lines have moved or files were renamed. */
export function onlyNewFindings(present: CheckResult, former: CheckResult, change: GitChange): CheckResult {
  if (former.diagnostics.length === 0) return withFindings(present, present.diagnostics);
  const presentPaths = new Map(Array.from(change.renames(), ([path, formerPath]) => [formerPath, path]));
  const renamePaths = pathRenamer(presentPaths);
  const describe = (finding: Diagnostic, file: string): Description => ({
    finding,
    gist: `${finding.severity} ${renamePaths(gistOf(finding))}`,
    context: contextOf(finding),
    file,
  });
  const fileOf = (finding: Diagnostic): string => finding.range?.source.filename ?? "";

  let fresh = present.diagnostics.map((finding) => describe(finding, fileOf(finding)));
  let older = former.diagnostics.map((finding) =>
    describe(finding, presentPaths.get(fileOf(finding)) ?? fileOf(finding)),
  );
  for (const keyOf of WAYS_TO_MATCH) {
    const unmatched = new Map<string, Description[]>();
    for (const description of older) addToGroup(unmatched, keyOf(description), description);
    fresh = fresh.filter((description) => !unmatched.get(keyOf(description))?.pop());
    older = [...unmatched.values()].flat();
  }
  return withFindings(
    present,
    fresh.map(({ finding }) => finding),
  );
}

function withFindings(present: CheckResult, diagnostics: readonly Diagnostic[]): CheckResult {
  return {
    diagnostics,
    valid: !hasErrors(diagnostics),
    complete: present.complete,
    olderCount: present.diagnostics.length - diagnostics.length,
    standInPaths: present.standInPaths,
  };
}
