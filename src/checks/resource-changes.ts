// What a change does to the resource instances of each deployment that it reaches.

import type { ProviderSchemas } from "../config/schemas/schema-types.js";
import { type Diagnostic, diagnostic, hasErrors, isGap, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { changesAmong, type InstanceChanges } from "../instances/changes/index.js";
import { Instances } from "../instances/instances.js";
import type { ListingFilter } from "../instances/listing.js";
import { workspaceOf } from "../load/deployments/index.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../load/loader.js";
import { plansOf } from "../load/read-root.js";
import type { GitChange } from "../load/repository/index.js";
import { identityOf, type LoadedRoot, type Root, type RootIdentity } from "../load/root.js";
import { displayPath } from "../util/paths.js";
import { keptStates } from "../workspace/order/kept-states.js";
import { type RootPair, reachedRoots, rootPair } from "../workspace/since.js";
import type { Workspace } from "../workspace/workspace.js";
import { deploymentDiagnostics } from "./rules/values/loading.js";

/** One deployment on the two sides of a change. At least one side has it. */
export interface PlanPair {
  readonly name: string | undefined;
  readonly before: LoadedRoot | undefined;
  readonly after: LoadedRoot | undefined;
}

/** What a change does to the instances of one deployment. */
export interface DeploymentChanges extends InstanceChanges, RootIdentity {
  /** Undefined for a root that is planned in only one way. */
  readonly deployment: string | undefined;
  /** `added` and `removed` are said of the deployment itself. */
  readonly status: "kept" | "added" | "removed";
  /** Whether the deployment has no error after the change. */
  readonly valid: boolean;
  /** False if the change may do more than `changes` says. */
  readonly complete: boolean;
  /** Its errors, and the reasons why it is incomplete besides `unexpanded`. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A deployment gets a name when a second one joins it, and loses it when it is left alone. Its files tell which it is. */
function isSameDeployment({ deployment: a }: LoadedRoot, { deployment: b }: LoadedRoot): boolean {
  const [unnamed, other] = a?.name === undefined ? [a, b] : [b, a];
  if (unnamed?.name !== undefined) return a?.name === b?.name;
  const hasSameFiles = unnamed?.inputs.every(({ file }) => other?.inputs.some((input) => input.file === file));
  return other?.name === undefined || hasSameFiles !== false;
}

/** A root that is deleted, and one that is added with the same state, are one root in another folder. */
export function joinMovedRoots(pairs: readonly RootPair[]): RootPair[] {
  const statesOf = (root: Root | undefined): string =>
    (root ? keptStates(root) : [])
      .map(({ identity }) => identity)
      .sort()
      .join("\0");
  const deleted = new Map(pairs.filter(({ after }) => !after).map((pair) => [statesOf(pair.before), pair]));
  deleted.delete("");
  const origins = new Map(
    pairs.map((pair) => [pair, deleted.size > 0 && !pair.before ? deleted.get(statesOf(pair.after)) : undefined]),
  );
  const moved = new Set(origins.values());
  return [...origins].flatMap(([pair, origin]) =>
    moved.has(pair) ? [] : origin ? { ...pair, before: origin.before } : pair,
  );
}

/** The deployments of a root that a change reaches, those that it deletes included. */
export function planPairs({ before, after, deployments }: Omit<RootPair, "directory">): PlanPair[] {
  const [former = [], present = []] = [before, after].map((root) => (root ? [...plansOf(root)] : []));
  const pairs = [
    ...present.map((plan) => ({ before: former.find((other) => isSameDeployment(plan, other)), after: plan })),
    ...former
      .filter((plan) => !present.some((other) => isSameDeployment(plan, other)))
      .map((plan) => ({ before: plan, after: undefined })),
  ];
  return pairs
    .map((pair) => ({ ...pair, name: (pair.after ?? pair.before)?.deployment.name }))
    .filter(({ name }) => name === undefined || deployments.length === 0 || deployments.includes(name));
}

/** Where nothing names the workspace, a change to any of them counts, and not only one to "default". */
export function instancesToCompare(plan: LoadedRoot | undefined, schemas?: ProviderSchemas): Instances | undefined {
  if (!plan) return undefined;
  const unknownWorkspace = workspaceOf(plan, plan.deployment) === undefined;
  return new Instances(plan.config, plan.config.inputs, { schemas, unknownWorkspace }, plan.diagnostics);
}

/** A module that is not loaded matters only if its call has changed, and is then in `unexpanded`. */
function hidesChanges({ code }: Diagnostic): boolean {
  return code === "evaluation-limit" || (isGap({ code }) && code !== "module-not-installed" && code !== "module-stale");
}

function hasWholeModules(plan: LoadedRoot | undefined): boolean {
  return [...(plan?.config ?? [])].every(({ module }) => module.complete);
}

/** The changed files that may give a plan values which tftree cannot see. */
function unseenInputs({ before, after }: PlanPair, { paths }: GitChange): Diagnostic[] {
  const mayFeed = (plan: LoadedRoot | undefined, path: string): boolean => {
    const { hasUnknownInputs, inputsGap, reads } = plan?.workingFolder ?? {};
    if (hasUnknownInputs && (inputsGap ? !/\.(?:tf|tofu|md)$/.test(path) : reads?.includes(path))) return true;
    return plan?.deployment?.strayFiles.includes(path) ?? false;
  };
  const path = paths.find((changed) => mayFeed(before, changed) || mayFeed(after, changed));
  if (path === undefined) return [];
  const detail = `${displayPath(path)} has changed, and may set variables in a way that is not known. Name the files in var_files.`;
  return [diagnostic("unknown-input", undefined, detail)];
}

type SchemasFound = { readonly schemas: ProviderSchemas } & Pick<LoadedRoot, "diagnostics" | "complete">;

export function deploymentChanges(
  pair: PlanPair,
  change: GitChange,
  { schemas, filter }: { schemas?: SchemasFound | undefined; filter?: ListingFilter } = {},
): DeploymentChanges {
  const { name, before, after } = pair;
  const [former, present] = [instancesToCompare(before, schemas?.schemas), instancesToCompare(after, schemas?.schemas)];
  const found = changesAmong(former, present, filter);
  const ofBefore = [...(before?.diagnostics ?? []), ...(former?.limitsReached() ?? [])];
  const ofAfter = after && present ? deploymentDiagnostics(after, present.diagnostics()) : [];
  const gaps = [...ofAfter, ...ofBefore, ...unseenInputs(pair, change)].filter(hidesChanges);
  const diagnostics = tidyDiagnostics([
    ...ofAfter.filter(({ severity }) => severity === "error"),
    ...gaps,
    ...(schemas?.diagnostics ?? []),
  ]);
  return {
    ...identityOf((after ?? before) as Root),
    deployment: name,
    status: !after ? "removed" : before ? "kept" : "added",
    ...found,
    valid: !hasErrors(diagnostics),
    complete:
      found.unexpanded.length === 0 &&
      gaps.length === 0 &&
      [before, after].every(hasWholeModules) &&
      schemas?.complete !== false,
    diagnostics,
  };
}

/**
 * Compares the instances of each deployment with those that it had at the merge base of a change. Given a workspace, it
 * takes only the deployments that the change reaches, with those that it deletes.
 */
export function* resourceChanges(
  roots: RootsOrPaths | Workspace,
  change: GitChange,
  options?: RootOptions,
): Generator<DeploymentChanges> {
  const pairs =
    typeof roots === "object" && "entryPoints" in roots
      ? reachedRoots(roots, change).pairs
      : Array.from(rootsOf(roots, options), (root) => rootPair(root, change));
  for (const pair of joinMovedRoots(pairs)) for (const plans of planPairs(pair)) yield deploymentChanges(plans, change);
}
