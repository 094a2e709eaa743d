import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { lockProviders } from "../../remote/providers/lock/lock.js";
import { isNamed, type LockOptions, type LockResult } from "../../remote/providers/lock/planner.js";
import { lockSummary, lockToJson, lockToText } from "../../reports/lock.js";
import { quote } from "../../util/wording.js";
import { finishEarlierRuns } from "../changes.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { obstaclesOf, printSummary, wantsSummary } from "../print-summary.js";
import { whileFetching } from "../progress.js";
import { PLATFORM_OPTION, platformsOf } from "../provider-arguments.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

// A lock file must cover the whole tree, and its tests too.
const { "no-tests": _tests, "allow-incomplete": _incomplete, ...SHARED_OPTIONS } = ROOT_OPTIONS;

function lockOptions(invocation: Invocation): LockOptions {
  const platforms = platformsOf(invocation);
  const named = invocation.values("upgrade");
  // A bare --upgrade has the value "".
  const upgrade = named.includes("") || named.flatMap((names) => names.split(","));
  return { platforms, upgrade, prune: invocation.has("prune"), direct: invocation.has("direct") };
}

function diagnosticsOf({ root, diagnostics }: LockResult): Diagnostic[] {
  return [...root.diagnostics, ...diagnostics];
}

/** A name that means nothing would otherwise look like a provider that is up to date. */
function checkNames({ upgrade }: LockOptions, results: readonly LockResult[]): void {
  if (typeof upgrade !== "object" || results.some(({ status }) => status === "failed")) return;
  const isKnown = (name: string): boolean =>
    results.some(({ root, providers }) => providers.some(({ provider }) => isNamed(provider, name, root)));
  const unknown = upgrade.find((name) => !isKnown(name));
  if (unknown !== undefined) throw new UsageError(`--upgrade: no root needs a provider named ${quote(unknown)}.`);
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Selects provider versions as init does, verifies their packages, and writes .terraform.lock.hcl.",
  options: {
    ...PLATFORM_OPTION,
    upgrade: {
      value: "PROVIDER",
      optionalValue: true,
      description: "Select the newest versions that fit, of all providers or of those named",
    },
    prune: { description: "Remove the entries that neither the configuration nor the local state needs" },
    direct: { description: "Ask each provider's own registry, and no mirror" },
    ...SHARED_OPTIONS,
    recursive: { short: "r", description: "Take every root below each DIR" },
  },
  examples: ["tftree lock -r --platform linux_amd64 --platform darwin_arm64", "tftree lock --upgrade=aws infra/prod"],
  async run(invocation) {
    const options = lockOptions(invocation);
    finishEarlierRuns(invocation.positionals, invocation);
    const roots = await openRoots(invocation, invocation.positionals, "roots");
    const results = await whileFetching((onProgress) => lockProviders(roots, { ...options, onProgress }));
    for (const result of results) roots.verdict.note(result);
    if (wantsSummary(invocation, roots)) {
      printSummary(results, roots, lockSummary, ({ root, diagnostics }) =>
        [...obstaclesOf(root), ...diagnostics].filter(({ code }) => code !== "lock-refused"),
      );
    } else if (invocation.has("json")) {
      for (const result of results) stdout.json(lockToJson(result));
    } else {
      for (const result of results) stdout.write(lockToText(result, stdout.style));
      stderr.diagnostics(results.flatMap(diagnosticsOf));
    }
    checkNames(options, results);
    return roots.verdict.status;
  },
};
