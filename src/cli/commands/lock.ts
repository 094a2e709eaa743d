// A lock file must cover the whole tree, and its tests too.

import { lockProviders } from "../../remote/providers/lock/lock.js";
import { isNamed, type LockOptions, type LockResult } from "../../remote/providers/lock/planner.js";
import { lockSummary, lockToJson, lockToText } from "../../reports/install/packages.js";
import { withFindings } from "../../reports/json/common.js";
import { quote } from "../../util/wording.js";
import { type Command, type Run, UsageError } from "../run.js";
import { whileFetching } from "../steps/downloads.js";
import { ONLY_ROOTS_OPTIONS, PLATFORM_OPTION, platformsOf } from "../steps/options.js";
import { obstaclesOf, printResults } from "../steps/print.js";
import { openRoots } from "../steps/roots.js";
import { finishEarlierRuns } from "../steps/writing.js";

const { "no-tests": _tests, "allow-incomplete": _incomplete, ...SHARED_OPTIONS } = ONLY_ROOTS_OPTIONS;

function lockOptions(run: Run): LockOptions {
  const platforms = platformsOf(run);
  const named = run.values("upgrade");
  // A bare --upgrade has the value "".
  const upgrade = named.includes("") || named.flatMap((names) => names.split(","));
  return { platforms, upgrade, prune: run.has("prune"), direct: run.has("direct") };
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
  },
  examples: ["tftree lock -r --platform linux_amd64 --platform darwin_arm64", "tftree lock --upgrade=aws infra/prod"],
  async execute(run) {
    const options = lockOptions(run);
    finishEarlierRuns(run);
    const roots = await openRoots(run, "roots");
    const results = await whileFetching((onProgress) => lockProviders(roots, { ...options, onProgress }));
    const locked = results.map((lock) => ({ ...withFindings(lock.root, lock.diagnostics), lock }));
    printResults(roots, locked, { json: lockToJson, text: lockToText, summary: lockSummary }, ({ lock }) =>
      [...obstaclesOf(lock.root), ...lock.diagnostics].filter(({ code }) => code !== "lock-refused"),
    );
    checkNames(options, results);
  },
};
