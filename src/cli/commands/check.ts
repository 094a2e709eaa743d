import { Checker, type CheckOptions, type CheckResult } from "../../checks/checker.js";
import { type FixOptions, reviewFixes } from "../../checks/fix/plan.js";
import { byDirectory, type CheckTask, checkPairs, checkReached } from "../../checks/since.js";
import { CODES } from "../../diagnostics/codes.js";
import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { GitChange } from "../../load/repository/change.js";
import { type CheckFormat, formatCheck } from "../../reports/findings/check.js";
import { paragraphs, pathText, widthOf, wrap } from "../../reports/text/layout.js";
import { printable } from "../../reports/text/terminal.js";
import { deliverSignals } from "../../util/mutex.js";
import { didYouMean, quote } from "../../util/wording.js";
import { stderr, stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { getModules } from "../steps/downloads.js";
import { DEPLOYMENT_OPTIONS, givenState, ROOT_OPTIONS, STATE_OPTIONS } from "../steps/options.js";
import { foldersGiven, Roots, selectRoots } from "../steps/roots.js";
import { checkPlugins, SCHEMAS_OPTIONS } from "../steps/schemas.js";
import { changeToCompare, getModulesOf, pairsToCompare } from "../steps/since.js";
import { finishEarlierRuns, planAndWrite, printDiff } from "../steps/writing.js";

function codesOf(run: Run, option: string): string[] {
  const codes = run.values(option).flatMap((list) => list.split(",").map((code) => code.trim()));
  for (const code of codes) {
    if (!Object.hasOwn(CODES, code))
      throw new UsageError(`There is no code ${quote(code)}.${didYouMean(code, Object.keys(CODES))}`);
  }
  return codes;
}

async function runTask({ run, loader }: Roots, { roots, options }: CheckTask): Promise<CheckResult> {
  const checker = new Checker(loader, options);
  for (const root of roots) checker.add(root, await checkPlugins(run, root));
  return checker.result();
}

async function checkRoots(roots: Roots, options: CheckOptions, change: GitChange | undefined): Promise<CheckResult> {
  const { run, loader, directories } = roots;
  if (!change) {
    await getModules(run, loader, directories);
    return runTask(roots, { roots: roots.strictly(), options });
  }
  const pairs = pairsToCompare(roots, change, "code");
  const steps = run.has("recursive")
    ? checkReached(roots.workspace, directories, pairs, change, options)
    : checkPairs(pairs, change, options);
  let step = steps.next();
  while (!step.done) {
    await getModulesOf(roots, step.value.opened ?? []);
    step = steps.next(await runTask(roots, step.value));
  }
  return step.value;
}

/** A report for a program must also hold what went wrong in the search for folders. A person has that on stderr. */
function withSearch(result: CheckResult, { search }: Run, format: CheckFormat): CheckResult {
  const isOnScreen = (format === "text" || format === "line") && !hasErrors(search.diagnostics);
  const diagnostics = isOnScreen ? result.diagnostics : tidyDiagnostics([...result.diagnostics, ...search.diagnostics]);
  return { ...result, diagnostics, valid: !hasErrors(diagnostics), complete: result.complete && search.complete };
}

/** Writes the fixes or, for `--dry-run`, prints them. */
async function fixRoots(roots: Roots, options: FixOptions): Promise<void> {
  const { run, directories } = roots;
  await getModules(run, roots.loader, directories);
  const within = foldersGiven(run, roots.loader, run.positionals);
  const reached = options.change ? pairsToCompare(roots, options.change, "code") : [];
  const former = reached.map(({ before }) => before);
  await getModulesOf(roots, former);
  const pairs = byDirectory(reached);
  const { plan, failures } = await planAndWrite(roots, (loader) =>
    reviewFixes(directories, { ...options, pairs, within, loader }),
  );
  stderr.diagnostics(plan.diagnostics);
  for (const { message } of plan.refusals)
    stderr.write(paragraphs(wrap(`Not fixed: ${printable(message)}`, widthOf(stderr))));
  if (run.has("dry-run")) printDiff(plan.changes);
  else if (failures.length > 0) stderr.diagnostics(failures);
  else for (const { path } of plan.changes) stderr.write(`Fixed ${pathText(path)}\n`);
  // Otherwise Ctrl-C would wait for the whole check that follows.
  await deliverSignals();
}

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Reports what is wrong with a tree: its syntax, names, values, versions, provider wiring, lock file and state.",
  options: {
    format: {
      value: "NAME",
      choices: ["text", "line", "json", "sarif", "github"],
      description: "How to print the findings (default: text)",
    },
    since: {
      value: "REF",
      description: "Report only findings that the merge base with this Git branch or commit did not have",
    },
    disable: { value: "CODE", description: "Do not report this code; may be repeated, or a list with commas" },
    enable: { value: "CODE", description: "Run a rule that is off by default; may be repeated, or a list with commas" },
    only: {
      value: "CODE",
      description: "Run only this rule, and no work that it does not need; may be repeated, or a list",
    },
    strict: { description: "Exit with 1 for warnings too" },
    fix: { description: "Make the edits that are safe for every root, such as missing required_providers entries" },
    "dry-run": { description: "Print the diff of --fix, with the findings on stderr, and change nothing" },
    ...STATE_OPTIONS,
    ...SCHEMAS_OPTIONS,
    "verify-plugins": { description: "Hash the installed provider packages and compare them with the lock file" },
    ...DEPLOYMENT_OPTIONS,
    ...ROOT_OPTIONS,
    recursive: { short: "r", description: "Check every folder below each DIR" },
  },
  examples: [
    "tftree check -r",
    "tftree check -r --since origin/main",
    "tftree check -r --format sarif > tftree.sarif",
    "tftree check --fix --dry-run infra/prod",
  ],
  async execute(run) {
    const format = run.format as CheckFormat;
    const disable = codesOf(run, "disable");
    const enable = codesOf(run, "enable");
    const only = run.has("only") ? codesOf(run, "only") : undefined;
    const dryRun = run.has("dry-run");
    if (run.has("fix")) finishEarlierRuns(run);
    let roots = await selectRoots(run, "every-folder");
    const options = { disable, enable, only, state: await givenState(run, roots.loader, roots.directories) };
    const ref = run.value("since");
    const { workspace } = roots;
    const compare = (): GitChange | undefined =>
      ref === undefined
        ? undefined
        : changeToCompare(run, ref, workspace.directories, "So older findings are shown too.");
    let change = compare();
    if (dryRun || run.has("fix")) await fixRoots(roots, { disable, enable, only, change });
    if (run.has("fix") && !dryRun) {
      const fixed = workspace.with({});
      roots = new Roots(run, fixed.loader, roots.directories, roots.mayBeMany, fixed);
      change &&= compare();
    }
    const result = await checkRoots(roots, options, change);
    const channel = dryRun ? stderr : stdout;
    const report = formatCheck(withSearch(result, run, format), format, channel.style);
    if (format === "github") channel.writeVerbatim(report);
    else channel.write(report);
    run.note({ ...result, failed: run.has("strict") && result.diagnostics.length > 0 });
  },
};
