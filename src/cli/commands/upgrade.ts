import { dirname } from "node:path";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { isPlatform } from "../../load/project/parse.js";
import type { UpgradePlan } from "../../remote/upgrades/types.js";
import { applyUpgrade, planUpgrade } from "../../remote/upgrades/upgrade.js";
import { paragraphs } from "../../reports/screen.js";
import { printable } from "../../reports/terminal.js";
import { upgradeCounts, upgradeDetails } from "../../reports/upgrade.js";
import { upgradeToJson } from "../../reports/upgrade-json.js";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { foldersGiven, printDiff } from "../changes.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { withModuleProgress } from "../module-progress.js";
import { stderr, stdout } from "../output.js";
import { parseProviderAt } from "../provider-argument.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

// A lock file must cover the tests too, and remote modules are always read through the cache.
const { "no-tests": _tests, get: _get, ...SHARED_OPTIONS } = ROOT_OPTIONS;

function platformsOf(invocation: Invocation): string[] {
  const platforms = invocation.values("platform");
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new UsageError(`--platform is like linux_amd64, not ${quote(malformed)}.`);
  return platforms;
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command line that was given, with leave to change the folders that it left out. Values of variables may be secret. */
function widerCommand({ positionals, given }: Invocation, folders: Iterable<string>): string {
  const options = given.flatMap(({ name, value }) =>
    value === "" ? [`--${name}`] : [`--${name}`, name === "var" ? value.replace(/=.*/s, "=VALUE") : value],
  );
  const within = Array.from(folders, (folder) => ["--within", displayPath(folder)]).flat();
  return printable(["tftree", "upgrade", ...positionals, ...options, ...within].map(shellWord).join(" "));
}

function nextSteps(plan: UpgradePlan, isWritten: boolean, invocation: Invocation): string[] {
  const obstacles = plan.roots.flatMap((root) => root.obstacles);
  const outside = new Set(obstacles.flatMap(({ reason, path }) => (reason === "outside" && path ? dirname(path) : [])));
  return [
    ...(plan.changes.length > 0 && isWritten
      ? ["Run init and plan in each upgraded root, and read the provider's upgrade notes."]
      : []),
    ...(plan.changes.length > 0 && invocation.has("dry-run")
      ? ["To make these edits, run it again without --dry-run."]
      : []),
    ...(obstacles.some(({ reason }) => reason === "interface")
      ? ["Where an interface has changed, edit the call and its version by hand, and run this again."]
      : []),
    ...(outside.size > 0 ? ["To let the shared files change too, run:", `  ${widerCommand(invocation, outside)}`] : []),
  ];
}

export const command: Command = {
  usage: "PROVIDER@VERSION [DIR...]",
  description:
    "Makes the fewest edits that move roots to a version of a provider: their constraints, shared modules, the releases of\nremote modules, and lock files. A root moves whole or not at all, and no other root gets worse.\nA VERSION such as 6 or 6.2 means the newest release of that line that fits.",
  options: {
    "dry-run": { description: "Print the diff, with the report on stderr, and change nothing" },
    within: {
      value: "DIR",
      description: "Let files in this folder change too, such as shared modules; may be repeated",
    },
    platform: {
      value: "OS_ARCH",
      description: "Lock for this platform; may be repeated (default: those of .tftree.hcl, or this machine's)",
    },
    ...SHARED_OPTIONS,
    recursive: { short: "r", description: "Take every root below each DIR" },
  },
  examples: ["tftree upgrade aws@6 -r --dry-run", "tftree upgrade aws@6.2.0 live/prod --within modules"],
  async run(invocation) {
    const [word = "", ...folders] = invocation.positionals;
    const { provider, version } = word === "" ? { provider: "", version: undefined } : parseProviderAt(word);
    if (version === undefined) throw new UsageError("Name a provider and a version, as in aws@6.");
    const platforms = platformsOf(invocation);
    const roots = await openRoots(invocation, folders, "roots");
    const within = foldersGiven(
      roots.loader,
      [...(folders.length > 0 ? folders : ["."]), ...invocation.values("within")],
      invocation,
    );
    const plan = await withModuleProgress((onProgress) =>
      planUpgrade(roots.unloaded, provider, version, { within, platforms, onProgress }),
    );
    const { verdict } = roots;
    verdict.note({ ...plan, failed: plan.roots.some(({ status }) => status === "blocked") });
    // A misspelt name must not pass for an upgrade with nothing to do.
    if (plan.complete && plan.diagnostics.length === 0 && plan.roots.every(({ status }) => status === "not-needed")) {
      throw new UsageError(`No module needs ${quote(provider)}. "tftree providers" lists those in use.`);
    }

    const [isDryRun, isJson] = [invocation.has("dry-run"), invocation.has("json")];
    const channel = isDryRun ? stderr : stdout;
    if (!isJson) {
      if (isDryRun) printDiff(plan.changes);
      const details = paragraphs(...upgradeDetails(plan, channel));
      channel.write(details && `${isDryRun && plan.changes.length > 0 ? "\n" : ""}${details}\n`);
      stderr.diagnostics(plan.diagnostics);
    }
    const problem = isDryRun ? undefined : applyUpgrade(plan);
    const failure = problem ? [diagnostic("write-failed", undefined, problem.message)] : [];
    const isWritten = !isDryRun && !problem;
    verdict.note({ diagnostics: failure });
    if (isJson) stdout.json(upgradeToJson({ ...plan, diagnostics: [...plan.diagnostics, ...failure] }, isWritten));
    else if (problem) stderr.diagnostics(failure);
    else channel.write(paragraphs(upgradeCounts(plan, isWritten, channel), nextSteps(plan, isWritten, invocation)));
    return verdict.status;
  },
};
