import { diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import type { Root } from "../../load/root.js";
import type { UpgradePlan } from "../../remote/upgrades/types.js";
import { planUpgrade } from "../../remote/upgrades/upgrade.js";
import { pathText } from "../../reports/screen.js";
import { upgradeToJson } from "../../reports/upgrade.js";
import { quote } from "../../util/wording.js";
import { planAndApply } from "../../workspace/edits/apply.js";
import { hasConfiguration } from "../../workspace/search.js";
import { finishEarlierRuns, foldersGiven } from "../changes.js";
import { type Command, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { printOutcome, printPlan } from "../print-upgrade.js";
import { withModuleProgress } from "../progress.js";
import { PLATFORM_OPTION, parseProviderAt, platformsOf } from "../provider-arguments.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";

// A lock file must cover the tests too, and remote modules are always read through the cache.
const { "no-tests": _tests, get: _get, ...SHARED_OPTIONS } = ROOT_OPTIONS;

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

export const command: Command = {
  usage: "PROVIDER@VERSION [DIR...]",
  description:
    "Makes the fewest edits that move roots to a version of a provider: their constraints, shared modules, the releases of\nremote modules, and lock files. A root moves whole or not at all, and no other root gets worse.\nA VERSION such as 6 or 6.2 means the newest release of that line that fits.",
  options: {
    "dry-run": { description: "Print the diff, with the report on stderr, and change nothing" },
    within: {
      value: "DIR",
      description: "Let files outside the working directory change too; may be repeated",
    },
    ...PLATFORM_OPTION,
    ...SHARED_OPTIONS,
    fetch: { description: "Read remote modules through the cache, as this command always does" },
    recursive: { short: "r", description: "Take every root below each DIR" },
  },
  examples: ["tftree upgrade aws@6 -r --dry-run", "tftree upgrade aws@6.2.0 live/prod"],
  async run(invocation) {
    const [word = "", ...folders] = invocation.positionals;
    const { provider, version } = word === "" ? { provider: "", version: undefined } : parseProviderAt(word);
    if (version === undefined) throw new UsageError("Name a provider and a version, as in aws@6.");
    const platforms = platformsOf(invocation);
    finishEarlierRuns(folders, invocation);
    const roots = await openRoots(invocation, folders, "roots");
    // A root cannot move without the shared modules that it calls, so the working directory counts as given.
    const given = [".", ...folders, ...invocation.values("within")];
    const within = foldersGiven(roots.loader, given, invocation);
    const chosen = rootsToUpgrade(roots).map(({ directory }) => directory);
    const makePlan = (isRetry: boolean): Promise<UpgradePlan> => {
      const loader = isRetry ? roots.loader.with({}) : roots.loader;
      return withModuleProgress((onProgress) =>
        planUpgrade(chosen, provider, version, { loader, within, platforms, onProgress }),
      );
    };
    const { plan, problem } = invocation.has("dry-run")
      ? { plan: await makePlan(false) }
      : await planAndApply(makePlan);
    checkNeeded(plan);

    if (!invocation.has("json")) printPlan(plan, invocation);
    const failures = problem ? [diagnostic("write-failed", undefined, problem.message)] : [];
    const outcome = { ...plan, diagnostics: [...plan.diagnostics, ...failures] };
    if (invocation.has("json")) stdout.json(upgradeToJson(outcome, !invocation.has("dry-run") && !problem));
    else if (problem) stderr.diagnostics(failures);
    else printOutcome(plan, invocation);
    roots.verdict.note({ ...outcome, failed: plan.roots.some(({ status }) => status === "blocked") });
    return roots.verdict.status;
  },
};
