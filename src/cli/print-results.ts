import type { LoadedRoot } from "../load/loader.js";
import type { Style } from "../reports/terminal.js";
import type { ExitStatus, Invocation } from "./command.js";
import { printRoots, type Roots } from "./roots.js";

/** Like `printRoots`, for results that were worked out for all roots at once. */
export function printResults<T extends Omit<LoadedRoot, "config">>(
  results: readonly T[],
  { loader, directories, verdict }: Roots,
  invocation: Invocation,
  report: { json(root: T): object; text(root: T, style: Style): string },
): ExitStatus {
  for (const result of results) verdict.note(result);
  const roots = { loader, directories, verdict, [Symbol.iterator]: () => results.values() };
  return printRoots(roots as never, invocation, report as never);
}
