import type { RootOutcome } from "../reports/root-json.js";
import { printable, type Style } from "../reports/terminal.js";
import { displayPath } from "../util/paths.js";
import type { ExitStatus, Invocation } from "./command.js";
import { stderr, stdout } from "./output.js";
import type { Roots } from "./roots.js";

/** How a command shows its result for one root. */
interface RootReport<T> {
  json(result: T): object;
  text(result: T, style: Style): string;
}

/** Prints the result for each root as a line of JSON, or as text with its diagnostics on standard error. */
export function printRoots<T extends RootOutcome>(
  results: Iterable<T>,
  { directories, verdict }: Roots,
  invocation: Invocation,
  report: RootReport<T>,
): ExitStatus {
  let separator = "";
  for (const result of results) {
    const { directory, diagnostics } = result;
    verdict.note(result);
    if (invocation.has("json")) {
      stdout.json(report.json(result));
      continue;
    }
    if (!diagnostics.some(({ code }) => code === "not-a-folder" || code === "no-configuration")) {
      const { style } = stdout;
      if (directories.length > 1) stdout.write(`${separator}${style.bold(`# ${printable(displayPath(directory))}`)}\n`);
      stdout.write(report.text(result, style));
      separator = "\n";
      if (diagnostics.length > 0) stderr.write("\n");
    }
    stderr.diagnostics(diagnostics);
  }
  return verdict.status;
}
