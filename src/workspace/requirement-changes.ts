import type { Config } from "../config/config.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { forgivingVersionFile } from "../load/engine/engine-choice.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../load/loader.js";
import { lockedVersions, type ModuleRelease, moduleReleases } from "../load/lock/root-versions.js";
import { loadRoot } from "../load/read-root.js";
import type { GitChange } from "../load/repository/change.js";
import { identityOf, type LoadedRoot, type Root, type RootIdentity } from "../load/root.js";
import { coreRequirement, providerRequirements } from "../requirements/requirements.js";
import { compareText } from "../util/collections.js";

/** Something that differs between two sides. It is new if it has no `before`, and gone if it has no `after`. */
export interface Difference<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
}

/** What a change does to the requirements of one root. Each map holds only what differs, in name order. */
export interface RootChanges extends RootIdentity {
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
  /** Whether the change gives the root no new error. */
  readonly valid: boolean;
  /** False if the change may do more than this, or less, since a part of either side could not be read. */
  readonly complete: boolean;
  /** The new errors and, if it is incomplete, the reasons. */
  readonly diagnostics: readonly Diagnostic[];
}

const NO_ROOT_CODES = ["not-a-folder", "no-configuration"];
const REMOTE_GAPS = ["not-installed", "stale"];

/** Compares each root with what it was at the merge base of a change. A root may be one that only that side has. */
export function* requirementChanges(
  roots: RootsOrPaths,
  change: GitChange,
  options?: RootOptions,
): Generator<RootChanges> {
  const changed = new Set(change.paths);
  for (const root of rootsOf(roots, options)) {
    yield compareRoots(root.loader.formerly(change.before).root(root.directory), root, changed);
  }
}

/** For a root that a change does not reach, and that therefore need not be loaded. */
export function unchangedRoot(root: Root): RootChanges {
  const none = new Map<string, never>();
  const differences = { requiredVersion: undefined, providers: none, locked: none, modules: none };
  return { ...identityOf(root), status: "unchanged", ...differences, valid: true, complete: true, diagnostics: [] };
}

interface RequirementsSide {
  readonly root: LoadedRoot;
  readonly exists: boolean;
  readonly requiredVersion: string;
  readonly providers: ReadonlyMap<string, string>;
  readonly locked: ReadonlyMap<string, string>;
  readonly lockProblems: readonly Diagnostic[];
  readonly modules: ReadonlyMap<string, ModuleRelease>;
}

function sideOf(unloaded: Root): RequirementsSide {
  const root = forgivingVersionFile(loadRoot(unloaded));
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

/** Whether all that could not be read of a side is remote modules. */
function lacksOnlyModules({ root }: RequirementsSide): boolean {
  const isOtherGap = ({ code }: Diagnostic): boolean => /^(terragrunt-|unknown-input|unevaluated-)/.test(code);
  const isWholeOrRemote = ({ status, module }: Config): boolean =>
    status === "loaded" ? module.files.every(({ body }) => !body.truncated) : REMOTE_GAPS.includes(status);
  return root.valid && !root.diagnostics.some(isOtherGap) && root.config.withTests().every(isWholeOrRemote);
}

function filesOf({ root }: RequirementsSide): Source[] {
  return root.config.withTests().flatMap(({ module }) => module.files.map(({ source }) => source));
}

function isSameProblem(a: Diagnostic, b: Diagnostic): boolean {
  return a.code === b.code && a.detail === b.detail && a.range?.source.filename === b.range?.source.filename;
}

/** A root that is made of the same text as before has not changed, however little of it can be read. */
function isUntouched(before: RequirementsSide, after: RequirementsSide, changed: ReadonlySet<string>): boolean {
  const [former, present] = [filesOf(before), filesOf(after)];
  const { workingFolder, diagnostics, lockFilePath } = after.root;
  const places = diagnostics.flatMap(({ range }) => range?.source.filename ?? []);
  return (
    former.length === present.length &&
    former.every((source, index) => source.text === present[index]?.text) &&
    before.root.diagnostics.length === diagnostics.length &&
    ![lockFilePath, ...places, ...(workingFolder.reads ?? [])].some((path) => changed.has(path))
  );
}

function compareRoots(former: Root, present: Root, changed: ReadonlySet<string>): RootChanges {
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
  // Remote modules that both sides lack alike can hide no change.
  const isRead = (side: RequirementsSide): boolean =>
    side.lockProblems.length === 0 &&
    (!side.exists || side.root.complete || (!isTreeChanged && lacksOnlyModules(side)));
  const isSettled = status === "unchanged" && isUntouched(before, after, changed);
  const unread = isSettled ? undefined : [after, before].find((side) => !isRead(side));
  const isNew = (found: Diagnostic): boolean =>
    !before.exists || !before.root.diagnostics.some((other) => isSameProblem(found, other));
  const errors = after.root.diagnostics.filter(
    (found) => found.severity === "error" && status !== "removed" && isNew(found),
  );
  // What was wrong already is only a reason why the answer is incomplete.
  const reasons = (unread ? [...unread.root.diagnostics, ...unread.lockProblems] : [])
    .filter((found) => !errors.includes(found))
    .map((found): Diagnostic => ({ ...found, severity: "warning" }));
  return {
    ...identityOf(after.exists ? present : former),
    directory: present.directory,
    status,
    requiredVersion,
    providers,
    locked,
    modules,
    valid: errors.length === 0,
    complete: unread === undefined,
    diagnostics: [...errors, ...reasons],
  };
}
