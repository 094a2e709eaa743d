import { dirname, resolve } from "node:path";
import type { FileSystem } from "../../load/file-system.js";
import { FileProblem, type Files } from "../../load/files.js";
import { changeSince } from "../../load/git-change.js";
import { enclosingRepository } from "../../load/repository.js";
import { affectedToJson } from "../../reports/affected.js";
import { printable } from "../../reports/terminal.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";
import { quote } from "../../util/wording.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { clearProgress } from "../progress.js";
import { createLoader, LOAD_OPTIONS } from "../roots.js";
import { openWorkspace } from "../search-folders.js";
import { isGlob } from "../select-folders.js";
import { Verdict } from "../verdict.js";

/** Git prints paths from the top of the repository. Where one makes sense only from there, or from DIR, both count. */
function locate(name: string, directory: string, files: Files): string[] {
  const exists = (path: string): boolean => !(files.kind(path) instanceof FileProblem);
  const path = resolve(name);
  if (exists(path)) return [path];
  if (/^".*\\.*"$/.test(name)) {
    throw new UsageError(`Git has put ${quote(name)} in quotes. Use --since, or "git diff -z" with "xargs -0".`);
  }
  if (exists(dirname(path))) return [path];
  const others = [directory, enclosingRepository(files, directory) ?? directory].map((base) => resolve(base, name));
  return [path, ...others.filter((other) => exists(dirname(other)))];
}

/** What has changed and, if a commit says, how the files were before. */
function changeOf(invocation: Invocation, directory: string, files: Files): { paths: string[]; before?: FileSystem } {
  const refs = invocation.values("since");
  if (refs.length === 0 && !invocation.has("files")) {
    throw new UsageError("Say what has changed, with --since REF or --files FILE...");
  }
  const named = invocation.values("files").flatMap((name) => (name === "" ? [] : locate(name, directory, files)));
  const changes = refs.map((ref) => {
    const change = changeSince(ref, directory);
    if (change instanceof Problem) throw new UsageError(change.message);
    return change;
  });
  const paths = [...named, ...changes.flatMap((change) => change.paths)];
  return changes[0] ? { paths, before: changes[0].before } : { paths };
}

export const command: Command = {
  usage: "[DIR] --since REF | --files FILE...",
  description:
    "Lists the roots below DIR that need a new plan. A root whose calls cannot be worked out is listed, with the reason.",
  options: {
    since: { value: "REF", description: "Compare the working tree with its merge base with REF" },
    files: { value: "FILE...", many: true, description: "The paths that changed, from the working directory" },
    ...LOAD_OPTIONS,
  },
  examples: ["tftree affected --since origin/main", "tftree affected infra --json --files modules/net/main.tf"],
  run(invocation) {
    const [directory = ".", ...more] = invocation.positionals;
    if (more.length > 0) throw new UsageError("Name one folder to search. Changed files go after --files.");
    const loader = createLoader(invocation);
    const verdict = new Verdict(invocation);
    const { paths, before } = changeOf(invocation, resolve(isGlob(loader, directory) ? "." : directory), loader.files);
    const { roots, diagnostics, complete } = openWorkspace(loader, [directory], invocation, verdict).affected(paths, {
      before,
    });
    verdict.note({ complete });
    clearProgress();
    for (const root of roots) {
      if (invocation.has("json")) stdout.json(affectedToJson(root));
      else stdout.write(`${printable(displayPath(root.directory))}\n`);
    }
    const doubtful = invocation.has("json") ? [] : roots.filter(({ changes }) => changes.length === 0);
    stderr.diagnostics([...doubtful.flatMap((root) => root.diagnostics.slice(0, 1)), ...diagnostics]);
    return verdict.status;
  },
};
