import { Checker, type CheckOptions, type CheckResult } from "../../checks/checker.js";
import { type CheckTask, checkPairs, checkReached } from "../../checks/since.js";
import { CODES } from "../../diagnostics/codes/index.js";
import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../../load/loader.js";
import type { GitChange } from "../../load/repository/change.js";
import { type CheckFormat, formatCheck } from "../../reports/check.js";
import { didYouMean, quote } from "../../util/wording.js";
import { finishEarlierRuns } from "../changes.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { DEPLOYMENT_OPTIONS } from "../deployment-option.js";
import { fixRoots } from "../fix.js";
import { checkPlugins, PLUGIN_CHECK_OPTIONS } from "../load-schemas.js";
import { stderr, stdout } from "../output.js";
import { getModules, ROOT_OPTIONS, Roots, selectRoots } from "../roots.js";
import { changeToCompare, getModulesOf, pairsToCompare } from "../since.js";
import { givenState, STATE_OPTIONS } from "../state-option.js";
import type { Verdict } from "../verdict.js";

function codesOf(invocation: Invocation, option: string): string[] {
  const codes = invocation.values(option).flatMap((list) => list.split(",").map((code) => code.trim()));
  for (const code of codes) {
    if (!Object.hasOwn(CODES, code))
      throw new UsageError(`There is no code ${quote(code)}.${didYouMean(code, Object.keys(CODES))}`);
  }
  return codes;
}

async function runTask({ roots, options }: CheckTask, loader: Loader, invocation: Invocation): Promise<CheckResult> {
  const checker = new Checker(loader, options);
  for (const root of roots) checker.add(root, await checkPlugins(invocation, root.loader, root));
  return checker.result();
}

async function checkRoots(
  invocation: Invocation,
  roots: Roots,
  options: CheckOptions,
  change: GitChange | undefined,
): Promise<CheckResult> {
  const { loader, directories } = roots;
  if (!change) {
    await getModules(invocation, roots);
    return runTask({ roots: roots.strictly(), options }, loader, invocation);
  }
  const pairs = pairsToCompare(invocation, roots, change, "code");
  const steps = invocation.has("recursive")
    ? checkReached(roots.workspace, directories, pairs, change, options)
    : checkPairs(pairs, change, options);
  let step = steps.next();
  while (!step.done) {
    await getModulesOf(invocation, roots, step.value.opened ?? []);
    step = steps.next(await runTask(step.value, loader, invocation));
  }
  return step.value;
}

/** A report for a program must also hold what went wrong in the search for folders. A person has that on stderr. */
function withSearch(result: CheckResult, { search }: Verdict, format: CheckFormat): CheckResult {
  const isOnScreen = (format === "text" || format === "line") && !hasErrors(search.diagnostics);
  const diagnostics = isOnScreen ? result.diagnostics : tidyDiagnostics([...result.diagnostics, ...search.diagnostics]);
  return { ...result, diagnostics, valid: !hasErrors(diagnostics), complete: result.complete && search.complete };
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
    ...PLUGIN_CHECK_OPTIONS,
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
  async run(invocation) {
    const format = (invocation.value("format") ?? (invocation.has("json") ? "json" : "text")) as CheckFormat;
    const disable = codesOf(invocation, "disable");
    const enable = codesOf(invocation, "enable");
    const only = invocation.has("only") ? codesOf(invocation, "only") : undefined;
    const dryRun = invocation.has("dry-run");
    if (invocation.has("fix")) finishEarlierRuns(invocation.positionals, invocation);
    let roots = await selectRoots(invocation, invocation.positionals, "every-folder");
    const options = { disable, enable, only, state: await givenState(invocation, roots) };
    const ref = invocation.value("since");
    const { workspace, verdict } = roots;
    const compare = (): GitChange | undefined =>
      ref === undefined
        ? undefined
        : changeToCompare(ref, workspace.directories, verdict, "So older findings are shown too.");
    let change = compare();
    if (dryRun || invocation.has("fix")) {
      await getModules(invocation, roots);
      await fixRoots(invocation, roots, { disable, enable, only, change });
    }
    if (invocation.has("fix") && !dryRun) {
      const fixed = workspace.with({});
      roots = new Roots(fixed.loader, roots.directories, verdict, roots.mayBeMany, fixed);
      change &&= compare();
    }
    const result = await checkRoots(invocation, roots, options, change);
    const channel = dryRun ? stderr : stdout;
    const report = formatCheck(withSearch(result, roots.verdict, format), format, channel.style);
    if (format === "github") channel.writeVerbatim(report);
    else channel.write(report);
    roots.verdict.note({ ...result, failed: invocation.has("strict") && result.diagnostics.length > 0 });
    return roots.verdict.status;
  },
};
