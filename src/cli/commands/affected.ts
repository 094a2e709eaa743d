import { dirname, resolve } from "node:path";
import type { FileSystem } from "../../load/file-system.js";
import { FileProblem, type Files } from "../../load/files.js";
import { repositoryOf } from "../../load/repository/index.js";
import {
  affectedToJson,
  deletedToJson,
  doubtfulRoots,
  formatAffected,
  formatAffectedPaths,
  formatDoubts,
  summarizeAffected,
} from "../../reports/affected.js";
import { quote } from "../../util/wording.js";
import type { AffectedRoot } from "../../workspace/affected/affected.js";
import type { RootOrder } from "../../workspace/order/root-order.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { DEPLOYMENT_OPTIONS, requireDeployments } from "../deployment-option.js";
import { fetchStacks } from "../install-first.js";
import { stderr, stdout } from "../output.js";
import { clearProgress } from "../progress.js";
import { createLoader, FETCH_STACKS_OPTIONS, LOAD_OPTIONS } from "../roots.js";
import { openWorkspace } from "../search-folders.js";
import { isGlob } from "../select-folders.js";
import { changeToCompare } from "../since.js";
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
  const others = [directory, repositoryOf(files, directory).top].map((base) => resolve(base, name));
  return [path, ...others.filter((other) => exists(dirname(other)))];
}

/** What has changed and, if a commit says, how the files were before. */
interface Change {
  readonly paths: readonly string[];
  readonly before?: FileSystem | undefined;
}

function changeOf(invocation: Invocation, directory: string, files: Files, verdict: Verdict): Change {
  const refs = invocation.values("since");
  if (refs.length === 0 && !invocation.has("files")) {
    throw new UsageError("Say what has changed, with --since REF or --files FILE...");
  }
  const named = invocation.values("files").flatMap((name) => (name === "" ? [] : locate(name, directory, files)));
  const changes = refs.map(
    (ref): Change => changeToCompare(ref, [directory], verdict, "So every root is listed.") ?? { paths: [directory] },
  );
  return { paths: [...named, ...changes.flatMap(({ paths }) => paths)], before: changes[0]?.before };
}

export const command: Command = {
  usage: "[DIR] --since REF | --files FILE...",
  description: "Lists the roots below DIR that need a new plan. Where it cannot tell, it lists the root and says why.",
  options: {
    since: { value: "REF", description: "Compare the working tree with its merge base with REF" },
    files: { value: "FILE...", many: true, description: "The paths that changed, from the working directory" },
    dependents: { description: "Also list the roots that come after an affected one" },
    modules: { description: "Also list the library modules that the change reaches" },
    order: { description: "List each root after those that it depends on, not by path" },
    ...DEPLOYMENT_OPTIONS,
    ...FETCH_STACKS_OPTIONS,
    ...LOAD_OPTIONS,
  },
  examples: [
    "tftree affected --since origin/main",
    "tftree affected --since origin/main --dependents --order",
    "tftree affected infra --json --files modules/net/main.tf",
  ],
  async run(invocation) {
    const [directory = ".", ...more] = invocation.positionals;
    if (more.length > 0) throw new UsageError("Name one folder to search. Changed files go after --files.");
    const loader = createLoader(invocation);
    const verdict = new Verdict(invocation);
    const start = resolve(isGlob(loader, directory) ? "." : directory);
    const { paths, before } = changeOf(invocation, start, loader.files, verdict);
    await fetchStacks(invocation, loader, [directory], true);
    const workspace = openWorkspace(loader, [directory], invocation, verdict);
    requireDeployments(workspace.roots());
    const affected = workspace.affected(paths, {
      before,
      dependents: invocation.has("dependents"),
      modules: invocation.has("modules"),
    });
    verdict.note(affected);
    clearProgress();

    const isOrdered = invocation.has("order") && affected.roots.length > 1;
    const roots = isOrdered ? inOrder(affected.roots, workspace.order(), verdict) : affected.roots;
    const diagnostics = [...affected.diagnostics, ...(isOrdered ? workspace.order().diagnostics : [])];
    if (invocation.has("json")) {
      for (const root of roots) stdout.json(affectedToJson(root, workspace.order().of(root.directory)));
      for (const folder of affected.deleted) stdout.json(deletedToJson(folder));
      stderr.diagnostics(diagnostics);
      return verdict.status;
    }
    stdout.write(stdout.columns ? formatAffected(roots, stdout.columns, stdout.style) : formatAffectedPaths(roots));
    stderr.diagnostics(diagnostics);
    const doubtful = doubtfulRoots(roots);
    stderr.diagnostics(doubtful.flatMap((root) => root.diagnostics.slice(0, 1)));
    if (doubtful.length > 0) stderr.write(formatDoubts(doubtful));
    if (stdout.isTerminal) stderr.write(summarizeAffected(affected, workspace.roots().length, paths.length));
    return verdict.status;
  },
};

/** A cycle among other roots does not keep these from having a valid order. */
function inOrder(roots: readonly AffectedRoot[], order: RootOrder, verdict: Verdict): AffectedRoot[] {
  const listed = new Set(roots.map(({ directory }) => directory));
  verdict.note({
    complete: [...listed].every((directory) => order.of(directory).complete),
    failed: order.cycles.some((cycle) => cycle.filter((directory) => listed.has(directory)).length > 1),
  });
  return roots.toSorted((a, b) => order.stageOf(a.directory) - order.stageOf(b.directory));
}
