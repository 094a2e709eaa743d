import type { Provider } from "../addresses/provider.js";
import { type Config, type ConfigOrRoot, configOf } from "../config/config.js";
import { engineConstraints } from "../config/module-settings.js";
import { type Range, type RangeJson, rangeToJson } from "../diagnostics/source.js";
import { groupBy, sortedBy } from "../util/collections.js";
import { Constraints } from "../versions/constraints.js";
import type { Dialect } from "../versions/version.js";
import { type Need, needsOf, needsOfTest } from "./needs.js";

/** Where a constraint, or the mere need for a provider, comes from. */
export interface Origin {
  /** The address of the module or test file: "" for the root, `module.net`, `test.main` */
  readonly module: string;
  /** That module's node or, for a test file, the root's. */
  readonly config: Config;
  readonly kind: Need["kind"] | "state";
  /** What the module calls the provider. A state, and `required_version`, have no such name. */
  readonly localName?: string;
  readonly constraints: Constraints;
  readonly range: Range;
}

/** A requirement as `JSON.stringify` writes it. */
export interface VersionRequirementJson {
  constraints: string;
  origins: { module: string; kind: Origin["kind"]; localName?: string; constraints: string; range: RangeJson }[];
}

/** All that a tree asks of one version number. */
export class VersionRequirement {
  private merged: Constraints | undefined;

  /** @internal */
  constructor(
    private readonly dialect: Dialect,
    /** In tree order. A module that is called twice is here twice. */
    readonly origins: readonly Origin[],
  ) {}

  /** The constraints of all origins at once. */
  get constraints(): Constraints {
    this.merged ??= Constraints.merge(
      this.origins.map((origin) => origin.constraints),
      this.dialect,
    );
    return this.merged;
  }

  /** Whether a version meets every constraint. */
  allows(version: string): boolean {
    return this.constraints.allows(version);
  }

  /** The version that the engine would choose from a list. */
  newest(available: Iterable<string>): string | undefined {
    return this.constraints.newest(available);
  }

  toJSON(): VersionRequirementJson {
    const origins = this.origins.map(({ module, kind, localName, constraints, range }) => ({
      module,
      kind,
      localName,
      constraints: constraints.toString(),
      range: rangeToJson(range),
    }));
    return { constraints: this.constraints.toString(), origins };
  }
}

/** All that a tree asks of one provider. */
export class ProviderRequirement extends VersionRequirement {
  /** @internal */
  constructor(
    readonly provider: Provider,
    origins: readonly Origin[],
  ) {
    super("provider", origins);
  }

  override toJSON(): VersionRequirementJson & { provider: string } {
    return { provider: this.provider.toString(), ...super.toJSON() };
  }
}

/** By FQN, in FQN order. */
export type Requirements = ReadonlyMap<string, ProviderRequirement>;

/** Whether test files, and the modules that their runs load, count. They do by default, as they do for `init`. */
export interface RequirementOptions {
  readonly tests?: boolean;
}

/** A module or a test file, with what it needs. */
interface Holder {
  readonly address: string;
  readonly config: Config;
  readonly needs: readonly Need[];
}

function holderOf(config: Config): Holder {
  return { address: config.address, config, needs: needsOf(config.module) };
}

function holders(root: Config, { tests = true }: RequirementOptions): Holder[] {
  const ofTests = (tests ? root.tests : []).flatMap(({ address, file, runs }) => [
    { address, config: root, needs: needsOfTest(file, root.module) },
    ...[...runs.values()].flatMap((run) => Array.from(run, holderOf)),
  ]);
  return Array.from(root, holderOf).concat(ofTests);
}

/** A Map that `JSON.stringify` writes as an object, where a plain one gives `{}`. */
class JsonMap<Value> extends Map<string, Value> {
  toJSON(): Record<string, Value> {
    return Object.fromEntries(this);
  }
}

type ProviderOrigin = readonly [Provider, Origin];

function byProvider(origins: readonly ProviderOrigin[]): Requirements {
  const requirements = new JsonMap<ProviderRequirement>();
  const groups = groupBy(origins, ([provider]) => provider.toString());
  for (const [fqn, group] of sortedBy(groups, ([key]) => key))
    requirements.set(
      fqn,
      new ProviderRequirement(
        group[0][0],
        group.map(([, origin]) => origin),
      ),
    );
  return requirements;
}

function collect(from: readonly Holder[]): Requirements {
  const originsIn = ({ address, config, needs }: Holder): ProviderOrigin[] =>
    needs.map(({ provider, ...need }) => [provider, { module: address, config, ...need }]);
  return byProvider(from.flatMap(originsIn));
}

/**
 * What a module and all below it need.
 *
 * @example
 * for (const need of providerRequirements(loadConfig("infra/prod")).values())
 *   console.log(`${need.provider} ${need.constraints}`, need.allows("6.0.0"));
 */
export function providerRequirements(tree: ConfigOrRoot, options: RequirementOptions = {}): Requirements {
  return collect(holders(configOf(tree), options));
}

/** What one module needs by itself. */
export function ownRequirements(tree: ConfigOrRoot): Requirements {
  return collect([holderOf(configOf(tree))]);
}

/** What each module and test file needs by itself, by address, in tree order. */
export function requirementsByModule(
  tree: ConfigOrRoot,
  options: RequirementOptions = {},
): ReadonlyMap<string, Requirements> {
  return new JsonMap(holders(configOf(tree), options).map((holder) => [holder.address, collect([holder])]));
}

/** The providers of a tree, in FQN order. */
export function providerTypes(tree: ConfigOrRoot, options?: RequirementOptions): Provider[] {
  return Array.from(providerRequirements(tree, options).values(), ({ provider }) => provider);
}

/** Requirements that hold only if all the given ones do. */
export function mergeRequirements(...sets: readonly Requirements[]): Requirements {
  const all = sets.flatMap((set) => [...set.values()]);
  return byProvider(all.flatMap(({ provider, origins }) => origins.map((origin) => [provider, origin] as const)));
}

/** The providers that a state names, with no constraints. `mergeRequirements` adds them to those of its root. */
export function stateRequirements(
  state: { readonly providers: readonly { readonly provider: Provider }[]; readonly range: Range },
  root: Config,
): Requirements {
  const constraints = Constraints.none("provider");
  const origin: Origin = { module: "", config: root, kind: "state", constraints, range: state.range };
  const providers = new Map(state.providers.map(({ provider }) => [provider.toString(), provider]));
  return byProvider(Array.from(providers.values(), (provider) => [provider, origin]));
}

/** Every constraint that a tree puts on its engine's release, merged. `newest` picks an engine release from a list. */
export function coreRequirement(tree: ConfigOrRoot, { tests = true }: RequirementOptions = {}): VersionRequirement {
  const root = configOf(tree);
  const origins = (tests ? root.withTests() : [...root]).flatMap((config) =>
    engineConstraints(config.module, root.engineVersion).map(
      ({ constraints, range }): Origin => ({ module: config.address, config, kind: "declared", constraints, range }),
    ),
  );
  return new VersionRequirement("core", origins);
}
