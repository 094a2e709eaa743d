import { dirname, resolve } from "node:path";
import type { FileSystem } from "../../load/files/file-system.js";
import { FileProblem, type Files } from "../../load/files/files.js";
import { repositoryOf } from "../../load/repository/index.js";
import {
  affectedToJson,
  deletedToJson,
  doubtfulRoots,
  formatAffected,
  formatPaths,
  summarizeAffected,
} from "../../reports/roots/lists.js";
import { pathText } from "../../reports/text/layout.js";
import { quote, someOf } from "../../util/wording.js";
import type { AffectedRoot } from "../../workspace/affected/index.js";
import type { RootOrder } from "../../workspace/order/root-order.js";
import { clearProgress, stderr, stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { createLoader, LIST_OPTIONS } from "../steps/options.js";
import { isGlob, openWorkspace } from "../steps/roots.js";
import { changeToCompare } from "../steps/since.js";

/**
 * The paths that a name after `--files` may mean. It starts at the working directory, but Git prints paths from the top
 * of the repository. So if not even its folder exists here, it is also tried from DIR and from that top.
 */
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
interface GivenChange {
  readonly paths: readonly string[];
  readonly before?: FileSystem | undefined;
}

function changeOf(run: Run, directory: string, files: Files): GivenChange {
  const refs = run.values("since");
  if (refs.length === 0 && !run.has("files")) {
    throw new UsageError("Say what has changed, with --since REF or --files FILE...");
  }
  const named = run.values("files").flatMap((name) => (name === "" ? [] : locate(name, directory, files)));
  const changes = refs.map(
    (ref): GivenChange => changeToCompare(run, ref, [directory], "So every root is listed.") ?? { paths: [directory] },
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
    ...LIST_OPTIONS,
  },
  examples: [
    "tftree affected --since origin/main",
    "tftree affected --since origin/main --dependents --order",
    "tftree affected infra --json --files modules/net/main.tf",
  ],
  async execute(run) {
    const [directory = ".", ...more] = run.positionals;
    if (more.length > 0) throw new UsageError("Name one folder to search. Changed files go after --files.");
    const loader = createLoader(run);
    const start = resolve(isGlob(loader, directory) ? "." : directory);
    const { paths, before } = changeOf(run, start, loader.files);
    const workspace = await openWorkspace(run, loader);
    const affected = workspace.affected(paths, {
      before,
      dependents: run.has("dependents"),
      modules: run.has("modules"),
    });
    run.note(affected);
    clearProgress();

    const isOrdered = run.has("order") && affected.roots.length > 1;
    const roots = isOrdered ? inOrder(affected.roots, workspace.order(), run) : affected.roots;
    const diagnostics = [...affected.diagnostics, ...(isOrdered ? workspace.order().diagnostics : [])];
    if (run.has("json")) {
      for (const root of roots) stdout.json(affectedToJson(root, workspace.order().of(root.directory)));
      for (const folder of affected.deleted) stdout.json(deletedToJson(folder));
      stderr.diagnostics(diagnostics);
      return;
    }
    stdout.write(stdout.columns ? formatAffected(roots, stdout.columns, stdout.style) : formatPaths(roots));
    stderr.diagnostics(diagnostics);
    const doubtful = doubtfulRoots(roots);
    stderr.diagnostics(doubtful.flatMap((root) => root.diagnostics.slice(0, 1)));
    const names = someOf(doubtful, ({ directory }) => pathText(directory));
    if (names) stderr.write(`Until that is mended, every change lists ${names}.\n`);
    if (stdout.isTerminal) stderr.write(summarizeAffected(affected, workspace.roots().length, paths.length));
  },
};

/** A dependency cycle is a failure only if it holds two of these roots: one among other roots does not matter here. */
function inOrder(roots: readonly AffectedRoot[], order: RootOrder, run: Run): AffectedRoot[] {
  const listed = new Set(roots.map(({ directory }) => directory));
  run.note({
    complete: [...listed].every((directory) => order.of(directory).complete),
    failed: order.cycles.some((cycle) => cycle.filter((directory) => listed.has(directory)).length > 1),
  });
  return roots.toSorted((a, b) => order.stageOf(a.directory) - order.stageOf(b.directory));
}
