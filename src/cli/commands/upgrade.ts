// A lock file must cover the tests too, and remote modules are always read through the cache.

import { dirname } from "node:path";
import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import type { Root } from "../../load/root.js";
import type { UpgradePlan } from "../../remote/upgrades/types.js";
import { planUpgrade } from "../../remote/upgrades/upgrade.js";
import { upgradeCounts, upgradeDetails, upgradeToJson } from "../../reports/install/upgrade.js";
import { linesOf, paragraphs, pathText, section } from "../../reports/text/layout.js";
import { printable } from "../../reports/text/terminal.js";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { hasConfiguration } from "../../workspace/search/search.js";
import { stderr, stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { withModuleProgress } from "../steps/downloads.js";
import { ONLY_ROOTS_OPTIONS, PLATFORM_OPTION, parseProviderAt, platformsOf } from "../steps/options.js";
import { foldersGiven, openRoots, type Roots } from "../steps/roots.js";
import { finishEarlierRuns, planAndWrite, printDiff } from "../steps/writing.js";

const { "no-tests": _tests, get: _get, ...SHARED_OPTIONS } = ONLY_ROOTS_OPTIONS;

/** Beside roots, a folder with no configuration of its own, such as `modules`, only lets its files change. */
function rootsToUpgrade({ unloaded, loader }: Roots): Root[] {
  const isContainer = ({ kind, directory }: Root): boolean =>
    kind === "folder" && loader.files.kind(directory) === "directory" && !hasConfiguration(loader, directory);
  const containers = unloaded.filter(isContainer);
  if (containers.length === unloaded.length) return unloaded;
  for (const { directory } of containers) {
    stderr.write(
      `${pathText(directory)} is no root, so it only lets its files change. For the roots below it, pass -r.\n`,
    );
  }
  return unloaded.filter((root) => !containers.includes(root));
}

/** A misspelt name must not pass for an upgrade with nothing to do. */
function checkNeeded({ provider, roots, complete, diagnostics }: UpgradePlan): void {
  if (complete && !hasErrors(diagnostics) && roots.every(({ status }) => status === "not-needed")) {
    throw new UsageError(`No module needs ${quote(provider)}. "tftree providers" lists those in use.`);
  }
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command line that was given, with `--within` for more folders. Values of variables are hidden, as they may be secret. */
function widerCommand({ positionals, given }: Run, folders: Iterable<string>): string {
  const options = given.flatMap(({ name, value }) =>
    value === "" ? [`--${name}`] : [`--${name}`, name === "var" ? value.replace(/=.*/s, "=VALUE") : value],
  );
  const within = Array.from(folders, (folder) => ["--within", displayPath(folder)]).flat();
  return printable(["tftree", "upgrade", ...positionals, ...options, ...within].map(shellWord).join(" "));
}

function nextSteps(plan: UpgradePlan, run: Run): string[] {
  const isDryRun = run.has("dry-run");
  const obstacles = plan.roots.flatMap((root) => root.obstacles);
  const onlyOutside = plan.roots.filter((root) => root.obstacles.every(({ reason }) => reason === "outside"));
  const outside = new Set(
    onlyOutside.flatMap((root) => root.obstacles).flatMap(({ path }) => (path ? dirname(path) : [])),
  );
  const next = isDryRun
    ? "To make these edits, run it again without --dry-run."
    : "Run init and plan in each upgraded root, and read the provider's upgrade notes.";
  return linesOf(
    plan.changes.length > 0 && next,
    obstacles.some(({ reason }) => reason === "interface") &&
      "Where an interface has changed, edit the call and its version by hand, and run this again.",
    section("To let the shared files change too, run:", outside.size > 0 && widerCommand(run, outside)),
  );
}

/** With `--dry-run`, standard output is the diff alone. The counts come last, so that they stay on the screen. */
function printPlan(run: Run, plan: UpgradePlan, failures: readonly Diagnostic[]): void {
  const isDryRun = run.has("dry-run");
  const channel = isDryRun ? stderr : stdout;
  if (isDryRun && plan.changes.length > 0) {
    printDiff(plan.changes);
    channel.write("\n");
  }
  const details = upgradeDetails(plan, channel);
  if (details) channel.write(`${details}\n`);
  stderr.diagnostics(plan.diagnostics);
  if (failures.length > 0) stderr.diagnostics(failures);
  else channel.write(paragraphs(upgradeCounts(plan, !isDryRun, channel), nextSteps(plan, run)));
}

export const command: Command = {
  usage: "PROVIDER@VERSION [DIR...]",
  description:
    "Makes the fewest edits that move roots to a version of a provider: their constraints, shared modules, the releases of\nremote modules, and lock files. A root moves whole or not at all, and no other root gets worse.\nA VERSION such as 6 or 6.2 means the newest release of that line that fits.",
  options: {
    "dry-run": { description: "Print the diff, with the report on stderr, and change nothing" },
    within: { value: "DIR", description: "Let files outside the working directory change too; may be repeated" },
    ...PLATFORM_OPTION,
    ...SHARED_OPTIONS,
    fetch: { description: "Read remote modules through the cache, as this command always does" },
  },
  examples: ["tftree upgrade aws@6 -r --dry-run", "tftree upgrade aws@6.2.0 live/prod"],
  async execute(run) {
    const [word = "", ...folders] = run.positionals;
    const { provider, version } = word === "" ? { provider: "", version: undefined } : parseProviderAt(word);
    if (version === undefined) throw new UsageError("Name a provider and a version, as in aws@6.");
    const platforms = platformsOf(run);
    finishEarlierRuns(run, folders);
    const roots = await openRoots(run, "roots", folders);
    // A root cannot move without the shared modules that it calls, so the working directory counts as given.
    const given = [".", ...folders, ...run.values("within")];
    const within = foldersGiven(run, roots.loader, given);
    const chosen = rootsToUpgrade(roots).map(({ directory }) => directory);
    const { plan, failures } = await planAndWrite(roots, (loader) =>
      withModuleProgress((onProgress) =>
        planUpgrade(chosen, provider, version, { loader, within, platforms, onProgress }),
      ),
    );
    checkNeeded(plan);
    const outcome = { ...plan, diagnostics: [...plan.diagnostics, ...failures] };
    if (run.has("json")) stdout.json(upgradeToJson(outcome, !run.has("dry-run") && failures.length === 0));
    else printPlan(run, plan, failures);
    run.note({ ...outcome, failed: plan.roots.some(({ status }) => status === "blocked") });
  },
};
