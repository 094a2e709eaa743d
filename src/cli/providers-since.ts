import { resolve } from "node:path";
import type { GitChange } from "../load/repository/change.js";
import { changesToJson, changesToText, formatRequirementChanges } from "../reports/providers-changes.js";
import { compareText } from "../util/order.js";
import { matchFolders } from "../workspace/match-folders.js";
import { requirementChanges } from "../workspace/requirement-changes.js";
import { Workspace } from "../workspace/workspace.js";
import type { ExitStatus, Invocation } from "./command.js";
import { fetchFirst } from "./install-first.js";
import { stderr, stdout } from "./output.js";
import type { Roots } from "./roots.js";
import { isGlob } from "./select-folders.js";
import { changeToCompare } from "./since.js";

/** The folders that `-r` would have found before the change, and does not find now. */
function formerFolders({ loader, directories }: Roots, change: GitChange, invocation: Invocation): string[] {
  // A root goes only with a file, or with a block of a Terragrunt stack.
  const mayRemove = (path: string): boolean => path.endsWith(".hcl") || typeof loader.files.kind(path) !== "string";
  if (!invocation.has("recursive") || !change.paths.some(mayRemove)) return [];
  const before = loader.with({ fileSystem: change.before });
  const named = invocation.positionals.length > 0 ? invocation.positionals : ["."];
  const searched = named.flatMap((pattern) =>
    isGlob(before, pattern) ? matchFolders(before, pattern, invocation.values("exclude")).folders : resolve(pattern),
  );
  const present = new Set(directories);
  const former = new Workspace(searched, { loader: before, exclude: invocation.values("exclude") }).entryPoints({
    testFiles: false,
  });
  return former.filter((folder) => !present.has(folder));
}

/** `providers --since` */
export async function printChanges(roots: Roots, ref: string, invocation: Invocation): Promise<ExitStatus> {
  const { loader, directories, verdict } = roots;
  const change = changeToCompare(ref, roots.workspace.directories, verdict, "So nothing is compared.");
  if (!change) return verdict.status;
  const former = formerFolders(roots, change, invocation);
  const all = former.length > 0 ? [...directories, ...former].sort(compareText) : directories;
  if (invocation.has("fetch")) verdict.note(await fetchFirst(loader.with({ fileSystem: change.before }), all));
  const changes = [...requirementChanges(all, change, { loader })];
  for (const root of changes) verdict.note(root);
  const format = invocation.value("format") ?? (invocation.has("json") ? "json" : "text");
  if (format === "json") {
    for (const root of changes) stdout.json(changesToJson(root));
    return verdict.status;
  }
  stdout.write(
    format === "markdown" ? formatRequirementChanges(changes, ref, format) : changesToText(changes, ref, stdout),
  );
  const diagnostics = changes.flatMap((root) => root.diagnostics);
  if (diagnostics.length > 0) stderr.write("\n");
  stderr.diagnostics(diagnostics);
  return verdict.status;
}
