import { resolve } from "node:path";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { pathText } from "../reports/screen.js";
import { printable } from "../reports/terminal.js";
import { Problem } from "../util/problem.js";
import { type FileChange, finishKilledRun } from "../workspace/edits/apply.js";
import { formatFix, hasMaskedLines } from "../workspace/edits/diff.js";
import { matchFolders } from "../workspace/match-folders.js";
import type { Invocation } from "./command.js";
import { stderr, stdout } from "./output.js";
import { isGlob } from "./select-folders.js";

/** The folders that the DIR arguments name. Files are changed only inside these. */
export function foldersGiven(loader: Loader, patterns: readonly string[], invocation: Invocation): string[] {
  return (patterns.length > 0 ? patterns : ["."]).flatMap((pattern) =>
    isGlob(loader, pattern) ? matchFolders(loader, pattern, invocation.values("exclude")).folders : resolve(pattern),
  );
}

/** A command that writes does this before it reads, so that it plans from whole files. */
export function finishEarlierRuns(patterns: readonly string[], invocation: Invocation): void {
  for (const pattern of invocation.has("dry-run") ? [] : [".", ...patterns]) {
    const paths = finishKilledRun(resolve(pattern));
    if (paths instanceof Problem) stderr.diagnostics([diagnostic("write-failed", undefined, paths.message)]);
    else
      for (const path of paths) stderr.write(`Wrote ${pathText(path)}, which a run that was killed had left undone.\n`);
  }
}

/** For `--dry-run`. Only a terminal gets control characters escaped, since `patch` needs them as they are. */
export function printDiff(changes: readonly FileChange[]): void {
  const { style } = stdout;
  const paint = (line: string): string =>
    line.startsWith("+") ? style.green(line) : line.startsWith("-") ? style.red(line) : line;
  for (const change of changes) {
    const diff = formatFix(change);
    if (diff.includes("***") && hasMaskedLines(change))
      stderr.write(`A secret is masked in the diff of ${pathText(change.path)}, so patch cannot take it.\n`);
    stdout.write(stdout.isTerminal ? diff.split(/\r?\n/).map(printable).map(paint).join("\n") : diff);
  }
}
