import { dirname } from "node:path";
import { type AbsoluteProviderAddress, formatAbsoluteProvider } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { foreignPinsWarning, installedForState, matchPins, pinOf } from "../../load/lock/pins.js";
import { explain } from "../../requirements/explain.js";
import { displayPath } from "../../util/paths.js";
import { quote, someOf } from "../../util/wording.js";
import type { RootContext } from "../root-context.js";
import { builtInRule } from "../rule.js";
import { describeOrigin } from "./versions.js";

/** A lock file must be one that the engine can read. */
export const lockInvalid = builtInRule("lock-invalid", {
  root({ lockFile }, report) {
    for (const { severity, range, detail, related } of lockFile?.diagnostics ?? [])
      if (range && severity === "error") report(range, detail, related);
  },
});

/** A lock file must have an entry for each provider that `init` installs. */
export const lockMissingProvider = builtInRule("lock-missing-provider", {
  root(root, report) {
    const { lockFile, engine } = root;
    if (!lockFile || lockFile.diagnostics.length > 0) return;
    const { source } = lockFile;
    const start = source.contentStart;
    // The lock file of a Terragrunt unit's source cannot know the providers that the unit generates.
    const isOfSource =
      root.workingFolder.call !== undefined && dirname(source.filename) === root.workingFolder.directory;
    for (const [fqn, provider] of matchPins(root).needed) {
      const range = pinOf(lockFile, provider, engine) ? undefined : whereNeeded(fqn, root);
      if (!range) continue;
      report(
        { source, start, end: start },
        `${fqn} is needed by ${displayPath(range.source.filename)} but has no entry. Run "tftree lock".`,
        {
          related: [{ message: "It is needed here", range }],
          isAssumed: isOfSource && range.source.pieces !== undefined,
        },
      );
    }
  },
});

function whereNeeded(fqn: string, { requirements, state }: RootContext): Range | undefined {
  const origins = requirements.get(fqn)?.origins;
  if (!origins) return state?.range;
  // In a module that was not read in full, an implied provider may really be another.
  return origins.find(({ kind, config }) => kind === "declared" || config.module.complete)?.range;
}

/** Each locked version must meet the constraints of all modules. */
export const lockVersionMismatch = builtInRule("lock-version-mismatch", {
  root({ lockFile, requirements, engine }, report) {
    for (const [fqn, requirement] of requirements) {
      const pin = pinOf(lockFile, requirement.provider, engine);
      if (!pin || requirement.allows(pin.version)) continue;
      const { version, versionRange } = pin;
      const blockers = explain(requirement, version).lines.filter(({ blocks }) => blocks);
      const reason =
        blockers.length > 0
          ? `does not meet ${someOf(blockers, describeOrigin)}`
          : "can be chosen only by an exact constraint";
      report(
        versionRange,
        `${fqn} is locked at ${version}, which ${reason}. Run "tftree lock --upgrade=${requirement.provider.display(engine)}", or change the constraints.`,
        blockers.map(({ constraints, range }) => ({ message: `${quote(constraints.text)} rules it out`, range })),
      );
    }
  },
});

/** A lock file should hold only providers that the configuration or the state needs. */
export const lockUnusedProvider = builtInRule("lock-unused-provider", {
  root(root, report) {
    const { lockFile, state } = root;
    if (!lockFile || !root.complete || root.skippedTests || state?.diagnostics.length) return;
    for (const { provider, range } of matchPins(root).unused) {
      report(
        range,
        `No module needs ${provider}. Unless the state still holds resources of it, run "tftree lock --prune".`,
      );
    }
  },
});

const ADVICE = 'Run "tftree lock", which moves the entries and keeps their versions.';

/** A lock file from before a change of engine should be moved to the new engine's registry. */
export const lockOtherRegistry = builtInRule("lock-other-registry", {
  root(root, report) {
    const warning = root.lockFile && foreignPinsWarning(matchPins(root), root.engine, ADVICE);
    if (warning?.range) report(warning.range, warning.detail);
  },
});

/** A state should not name providers in the way of Terraform 0.12, which `init` refuses. */
export const legacyStateProvider = builtInRule("legacy-state-provider", {
  root({ state, requirements, engine }, report) {
    for (const { provider } of state?.providers ?? []) {
      if (!state || !provider.isLegacy) continue;
      const successor = [...requirements.values()].find((other) => other.provider.type === provider.type)?.provider;
      const command = `${ENGINES[engine].command} state replace-provider ${provider} ${successor ?? `NAMESPACE/${provider.type}`}`;
      report(state.range, `The state names ${provider}, which cannot be installed. Run "${command}".`);
    }
  },
});

/** The configuration that a resource was applied with should stay until the resource is destroyed or moved. */
export const orphanedStateProvider = builtInRule("orphaned-state-provider", {
  root(root, report) {
    const { state } = root;
    for (const address of state?.providers ?? []) {
      if (!state || address.provider.isLegacy || address.provider.isBuiltIn || !isGone(address, root)) continue;
      const detail = `The state has resources of ${formatAbsoluteProvider(address)}, which the configuration no longer has. Keep that provider block until one apply has destroyed or moved them.`;
      report(state.range, detail);
    }
  },
});

function isGone({ module: address, alias, ...named }: AbsoluteProviderAddress, root: RootContext): boolean {
  // The root's default configuration needs no block: the engine makes an empty one.
  if (address === "" && alias === undefined) return false;
  const provider = installedForState(named.provider, root.requirements, root.engine);
  let node: Config | undefined = root.config;
  for (const name of address.split(".").filter((_, index) => index % 2 === 1)) {
    if (node.status !== "loaded" || !node.module.complete) return false;
    node = node.children.get(name);
    if (!node) return true;
  }
  const { status, module } = node;
  if (status !== "loaded" || !module.complete) return false;
  return ![...module.providerConfigurations.values()].some(
    (block) => block.alias === alias && block.provider.equals(provider),
  );
}
