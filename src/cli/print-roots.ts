import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { RootOutcome } from "../reports/root-json.js";
import { paragraphs, pathText, type Screen, widthOf, wrapList } from "../reports/screen.js";
import { printable, type Style } from "../reports/terminal.js";
import { addToGroup } from "../util/groups.js";
import type { ExitStatus, Invocation, Options } from "./command.js";
import { stderr, stdout } from "./output.js";
import type { Roots } from "./roots.js";

/** With more different answers than this, a command that can sum them up does not print each. */
const MAX_FULL_ANSWERS = 5;

export const TREE_OPTIONS: Options = { tree: { description: "Draw each root's tree, however many roots there are" } };

/** How a command sums up many roots. */
export interface Summary<T> {
  add(result: T): void;
  summary(screen: Screen): string[];
  /** Paragraphs that stand in for the roots' own answers. */
  details(screen: Screen): string[][];
}

/** How a command shows its result for one root. */
interface RootReport<T> {
  json(result: T): object;
  text(result: T, style: Style): string;
  /** Called only if there are several roots. */
  readonly summary?: (() => Summary<T>) | undefined;
}

function nameOf({ directory, deployment }: { directory: string; deployment?: unknown }): string {
  return pathText(directory) + (typeof deployment === "string" ? ` (${printable(deployment)})` : "");
}

/** Prints a line of JSON for each root, or else text: a summary, each different answer once, and the diagnostics. */
export function printRoots<T extends RootOutcome & { readonly deployment?: unknown }>(
  results: Iterable<T>,
  { directories, verdict }: Roots,
  invocation: Invocation,
  report: RootReport<T>,
): ExitStatus {
  const isMany = directories.length > 1 || invocation.has("deployment");
  const summary = directories.length > 1 && !invocation.has("json") ? report.summary?.() : undefined;
  const rootsByAnswer = new Map<string, string[]>();
  const hasTooMany = (): boolean =>
    Boolean(summary) && rootsByAnswer.size > MAX_FULL_ANSWERS && !invocation.has("tree");
  const diagnostics: (readonly Diagnostic[])[] = [];
  for (const result of results) {
    verdict.note(result);
    if (invocation.has("json")) {
      stdout.json(report.json(result));
      continue;
    }
    diagnostics.push(result.diagnostics);
    if (result.diagnostics.some(({ code }) => code === "not-a-folder" || code === "no-configuration")) continue;
    summary?.add(result);
    if (!hasTooMany()) addToGroup(rootsByAnswer, report.text(result, stdout.style), nameOf(result));
  }

  const heading = (roots: readonly string[]): string[] =>
    wrapList(roots, widthOf(stdout) - 2).map((line) => stdout.style.bold(`# ${line}`));
  const answers = hasTooMany()
    ? (summary?.details(stdout) ?? [])
    : [...rootsByAnswer].map(([text, roots]) => [
        ...(isMany ? heading(roots) : []),
        ...(text ? [text.replace(/\n$/, "")] : []),
      ]);
  const doubt = summary && !verdict.search.complete ? [stdout.style.yellow("Roots may be missing: see above.")] : [];
  const text = paragraphs([...(summary?.summary(stdout) ?? []), ...doubt], ...answers);
  stdout.write(text);
  const found = diagnostics.flat();
  if (text && found.length > 0) stderr.write("\n");
  stderr.diagnostics(found);
  return verdict.status;
}
