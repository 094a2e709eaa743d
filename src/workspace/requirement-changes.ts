import type { EngineName } from "../addresses/host.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { GitChange } from "../load/git-change.js";
import type { Loader } from "../load/loader.js";
import { loadRoot } from "../load/read-root.js";
import type { LoadedRoot, Root } from "../load/root.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../load/root-inputs.js";
import { lockedVersions, type ModuleRelease, moduleReleases } from "../load/root-versions.js";
import { coreRequirement, providerRequirements } from "../requirements/requirements.js";
import { compareText } from "../util/order.js";

/** Something that differs between two sides. It is new if it has no `before`, and gone if it has no `after`. */
export interface Difference<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
}

/** What a change does to the requirements of one root. Each map holds only what differs, in name order. */
export interface RootChanges {
  readonly directory: string;
  readonly engine: EngineName;
  /** `added` and `removed` are said of the root itself. */
  readonly status: "unchanged" | "changed" | "added" | "removed";
  /** The merged `required_version`, if that differs. */
  readonly requiredVersion: Difference<string> | undefined;
  /** Merged constraints by FQN. A provider that is needed in any version has `""`. */
  readonly providers: ReadonlyMap<string, Difference<string>>;
  /** The lock file's versions by FQN. */
  readonly locked: ReadonlyMap<string, Difference<string>>;
  /** Remote modules by the address of their call. */
  readonly modules: ReadonlyMap<string, Difference<ModuleRelease>>;
  /** Whether the root has no error now. */
  readonly valid: boolean;
  /** False if the change may do more than this, or less, since a part of either side could not be read. */
  readonly complete: boolean;
  /** The root's errors and, if it is incomplete, the reasons. */
  readonly diagnostics: readonly Diagnostic[];
}

const NO_ROOT_CODES = ["not-a-folder", "no-configuration"];
const MISSING_MODULE_CODES = ["module-not-installed", "module-stale"];

/** Compares each root with what it was at the merge base of a change. A root may be one that only that side has. */
export function* requirementChanges(
  roots: RootsOrPaths,
  change: GitChange,
  options?: RootOptions,
): Generator<RootChanges> {
  const formerLoaders = new Map<Loader, Loader>();
  for (const root of rootsOf(roots, options)) {
    const former = formerLoaders.get(root.loader) ?? root.loader.with({ fileSystem: change.before });
    formerLoaders.set(root.loader, former);
    yield compareRoots(former.root(root.directory), root);
  }
}

interface Side {
  readonly root: LoadedRoot;
  readonly exists: boolean;
  readonly requiredVersion: string;
  readonly providers: ReadonlyMap<string, string>;
  readonly locked: ReadonlyMap<string, string>;
  readonly lockProblems: readonly Diagnostic[];
  readonly modules: ReadonlyMap<string, ModuleRelease>;
}

function sideOf(unloaded: Root): Side {
  const root = loadRoot(unloaded);
  const exists = !root.diagnostics.some(({ code }) => NO_ROOT_CODES.includes(code));
  const lock = exists ? lockedVersions(root) : undefined;
  const requirements = [...providerRequirements(root.config)];
  return {
    root,
    exists,
    requiredVersion: coreRequirement(root.config).constraints.toString(),
    providers: new Map(requirements.map(([fqn, { constraints }]) => [fqn, constraints.toString()])),
    locked: lock?.versions ?? new Map(),
    lockProblems: lock?.diagnostics ?? [],
    modules: moduleReleases(root),
  };
}

function differences<T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
  isSame: (a: T | undefined, b: T | undefined) => boolean = Object.is,
): Map<string, Difference<T>> {
  const names = [...new Set([...before.keys(), ...after.keys()])].sort(compareText);
  const changed = names.filter((name) => !isSame(before.get(name), after.get(name)));
  return new Map(changed.map((name) => [name, { before: before.get(name), after: after.get(name) }]));
}

/** Remote modules that are missing on both sides alike can hide no change. Anything else that is unread can. */
function isRead({ root, exists, lockProblems }: Side, mayLackModules: boolean): boolean {
  if (lockProblems.length > 0) return false;
  if (!exists || root.complete) return true;
  const modules = root.config.withTests();
  const isUnread = ({ code }: Diagnostic): boolean => code.startsWith("terragrunt-") || code.startsWith("unknown-");
  return (
    mayLackModules &&
    root.valid &&
    root.diagnostics.some(({ code }) => MISSING_MODULE_CODES.includes(code)) &&
    !root.diagnostics.some(isUnread) &&
    modules.every(({ status }) => status === "loaded" || status === "not-installed" || status === "stale")
  );
}

function compareRoots(former: Root, present: Root): RootChanges {
  const [before, after] = [sideOf(former), sideOf(present)];
  const requiredVersion =
    before.requiredVersion === after.requiredVersion
      ? undefined
      : { before: before.requiredVersion || undefined, after: after.requiredVersion || undefined };
  const providers = differences(before.providers, after.providers);
  const locked = differences(before.locked, after.locked);
  const modules = differences(
    before.modules,
    after.modules,
    (a, b) => a?.source === b?.source && a?.version === b?.version,
  );
  const isTreeChanged = requiredVersion !== undefined || providers.size + modules.size > 0;

  let status: RootChanges["status"] = isTreeChanged || locked.size > 0 ? "changed" : "unchanged";
  if (before.exists !== after.exists) status = after.exists ? "added" : "removed";
  const unread = [after, before].filter((side) => !isRead(side, !isTreeChanged));
  const { root } = status === "removed" ? before : after;
  const errors = status === "removed" ? [] : root.diagnostics.filter(({ severity }) => severity === "error");
  // What was wrong before is only a reason why the answer is incomplete.
  const reasons = [...(unread[0]?.root.diagnostics ?? []), ...(unread[0]?.lockProblems ?? [])]
    .filter((found) => !errors.includes(found))
    .map((found): Diagnostic => ({ ...found, severity: "warning" }));
  return {
    directory: present.directory,
    engine: root.engine,
    status,
    requiredVersion,
    providers,
    locked,
    modules,
    valid: errors.length === 0,
    complete: unread.length === 0,
    diagnostics: [...errors, ...reasons],
  };
}
