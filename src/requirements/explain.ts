import { type Provider, parseProviderSource } from "../addresses/provider.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Config } from "../config/config.js";
import { type Range, span } from "../diagnostics/source.js";
import { groupBy } from "../util/collections.js";
import { Problem } from "../util/wording.js";
import { minimalConflict } from "../versions/conflict.js";
import type { Constraints } from "../versions/constraints.js";
import { VersionTarget } from "../versions/target.js";
import { boundSetters, VersionSet } from "../versions/version-set.js";
import { type Origin, ProviderRequirement, providerRequirements, type VersionRequirement } from "./requirements.js";

/** One place that asks for a provider or an engine version, however often its module is called. */
export interface ConstraintLine {
  readonly constraints: Constraints;
  readonly range: Range;
  readonly kind: Origin["kind"];
  /** The address of each call of its module, in tree order. */
  readonly modules: readonly string[];
  /** The `module` blocks that lead to the first of those, outermost first. */
  readonly chain: readonly Range[];
  /** For a line in a remote module: where the user's own files ask for that module. */
  readonly editableCalls: readonly Range[];
  /** Whether no other line has a higher lower bound. */
  readonly setsFloor: boolean;
  readonly setsCeiling: boolean;
  /** Whether it is one of a minimal set of lines that no version meets. */
  readonly clashes: boolean;
  /** Whether it rules out the version that was asked about, alone or together with other lines. */
  readonly blocks: boolean;
}

/** Why a requirement is what it is. It holds on to no tree. */
export interface Explanation {
  /** Undefined for `required_version`. */
  readonly provider: Provider | undefined;
  /** In tree order. */
  readonly lines: readonly ConstraintLine[];
  /** What is left. */
  readonly versions: VersionSet;
  /**
   * Whether the version that was asked about fits or, if none was, whether any does. A prerelease can be refused
   * though no line blocks it, since only an exact constraint selects one.
   */
  readonly allowed: boolean;
  /** Whether every provider version that is left is newer than the one that was asked about. */
  readonly alreadyNewer: boolean;
}

/**
 * Who asks for what, who sets the bounds and, given a version, who stands in its way. `6` or `6.2` means any release of
 * that line. It throws a RangeError for a text that is no version.
 */
export function explain(requirement: VersionRequirement, version?: string): Explanation {
  const { constraints } = requirement;
  const target = version === undefined ? undefined : VersionTarget.parse(version, constraints.dialect);
  if (target instanceof Problem) throw new RangeError(target.message);
  const byRange = groupBy(requirement.origins, ({ range }) => range);
  const origins = Array.from(byRange.values(), ([first]) => first);
  const setters = boundSetters(origins, constraintsOf);
  const [floor, ceiling] = [new Set(setters.floor), new Set(setters.ceiling)];
  const versions = new VersionSet(constraints);
  const clashing = new Set(versions.isEmpty ? minimalConflict(origins, constraintsOf) : []);
  const allowed = target ? target.isAllowedBy(constraints) : !versions.isEmpty;
  const blocking = new Set(target && !allowed ? blockersOf(target, origins) : []);
  const provider = requirement instanceof ProviderRequirement ? requirement.provider : undefined;
  const lines = origins.map((origin): ConstraintLine => {
    const group = byRange.get(origin.range) ?? [];
    return {
      constraints: origin.constraints,
      range: origin.range,
      kind: origin.kind,
      modules: group.map(({ module }) => module),
      chain: callsTo(origin.config),
      editableCalls: [...new Set(group.flatMap(({ config }) => outermostRemote(config)?.call ?? []))].map(releaseRange),
      setsFloor: floor.has(origin),
      setsCeiling: ceiling.has(origin),
      clashes: clashing.has(origin),
      blocks: blocking.has(origin),
    };
  });
  return { provider, lines, versions, allowed, alreadyNewer: Boolean(provider && target?.isPassedBy(constraints)) };
}

function constraintsOf({ constraints }: Pick<Origin, "constraints">): Constraints {
  return constraints;
}

/** Each line that rules out the target alone or, if none does, a few lines that together rule out all its releases. */
function blockersOf(target: VersionTarget, origins: readonly Origin[]): Pick<Origin, "constraints">[] {
  const alone = origins.filter(({ constraints }) => target.isBlockedBy(constraints));
  return alone.length > 0 || !target.end ? alone : (minimalConflict([...origins, target], constraintsOf) ?? []);
}

function callsTo(config: Config): Range[] {
  const calls: Range[] = [];
  for (let node: Config | undefined = config; node?.call; node = node.parent) calls.push(node.call.range);
  return calls.reverse();
}

/**
 * The providers of a tree that a name can mean: an FQN, `namespace/type` on any host, or a local name in any module.
 * A word that is no local name is taken for a type.
 */
export function findProviders(config: Config, name: string): ProviderRequirement[] {
  const all = [...providerRequirements(config).values()];
  const wanted = parseProviderSource(name, config.module.engine);
  const parts = name.split("/").length;
  const named = parts === 1 ? all.filter(({ origins }) => origins.some(({ localName }) => localName === name)) : [];
  if (named.length > 0 || wanted instanceof Problem) return named;
  return all.filter(
    ({ provider: { host, namespace, type } }) =>
      type === wanted.type && (parts < 2 || namespace === wanted.namespace) && (parts < 3 || host === wanted.host),
  );
}

/** The outermost remote module at or above a node. Its call is the last thing on the way that the user can edit. */
export function outermostRemote(config: Config): Config | undefined {
  let found: Config | undefined;
  for (let node: Config | undefined = config; node; node = node.parent) {
    if (node.source && node.source.kind !== "local") found = node;
  }
  return found;
}

/** What chooses the release of a called module: its `version` or, without one, its `source`. */
function releaseRange({ version, source, range }: ModuleCall): Range {
  return span((version ?? source)?.expression ?? range);
}
