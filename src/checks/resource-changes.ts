// What a change does to the resource instances of each deployment that it reaches.

import { basename } from "node:path";
import type { Module } from "../config/module.js";
import type { ProviderSchemas } from "../config/schemas/schema-types.js";
import type { VariableInput } from "../config/scope/variables.js";
import { type Diagnostic, diagnostic, hasErrors, isGap, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { textOf } from "../diagnostics/source.js";
import { fingerprints } from "../hcl/values/derivation.js";
import { changesAmong, type InstanceChanges } from "../instances/changes/index.js";
import { Instances } from "../instances/instances.js";
import type { ListingFilter } from "../instances/listing.js";
import { workspaceOf } from "../load/deployments/index.js";
import { isSurelyModel } from "../load/deployments/variable-file.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../load/loader.js";
import { plansOf } from "../load/read-root.js";
import type { GitChange } from "../load/repository/index.js";
import { identityOf, type LoadedRoot, type Root, type RootIdentity } from "../load/root.js";
import { memoize } from "../util/memoize.js";
import { displayPath, isWithin } from "../util/paths.js";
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
  /** @internal True if the change marks something as secret, which the earlier side may hold unmarked. */
  readonly marksSecrets?: boolean;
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
export function planPairs(
  { before, after, deployments }: Omit<RootPair, "directory">,
  load: (root: Root) => Iterable<LoadedRoot> = plansOf,
): PlanPair[] {
  const [former = [], present = []] = [before, after].map((root) => (root ? [...load(root)] : []));
  const pairsOf = (plan: LoadedRoot): Omit<PlanPair, "name">[] => {
    const same = former.filter((other) => isSameDeployment(plan, other));
    return (same.length > 0 ? same : [undefined]).map((other) => ({ before: other, after: plan }));
  };
  const pairs = [
    ...present.flatMap(pairsOf),
    ...former
      .filter((plan) => !present.some((other) => isSameDeployment(plan, other)))
      .map((plan) => ({ before: plan, after: undefined })),
  ];
  const isReached = (name?: string): boolean => !name || deployments.length === 0 || deployments.includes(name);
  // Where deployments become one with no name, each is compared with that one under its own name.
  return pairs
    .filter((pair) => isReached((pair.after ?? pair.before)?.deployment?.name))
    .map((pair) => ({ ...pair, name: pair.after?.deployment?.name ?? pair.before?.deployment?.name }));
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

/** The warning that a Terragrunt unit's own source is not fetched, if it is not. */
function unfetchedSource(plan: LoadedRoot | undefined): Diagnostic[] {
  const { overlay, directory = "" } = plan?.workingFolder ?? {};
  return overlay?.gapsIn(directory).filter(({ code }) => code === "module-not-installed") ?? [];
}

/** That source and all that the unit gives it, as one text. Undefined if they could change while the text does not. */
function unitFingerprint(plan: LoadedRoot | undefined, { paths }: GitChange): string | undefined {
  if (!plan?.workingFolder.source || unfetchedSource(plan).length === 0) return undefined;
  const { directory, source, overlay } = plan.workingFolder;
  const { variables = [], unknownInputs } = plan.config.inputs;
  const generated = [...(overlay?.laidOver(directory) ?? [])];
  const hasHoles = generated.some(
    ([, file]) => typeof file === "object" && file.pieces?.some(({ kind }) => kind === "unknown"),
  );
  const hasOwnChange = paths.some((path) => isWithin(path, directory) && !path.endsWith(".hcl"));
  if (unknownInputs || hasHoles || hasOwnChange) return undefined;
  const fingerprint = fingerprints(({ address }, attribute) => `${address}.${attribute}`);
  const given = (input: VariableInput): string =>
    "value" in input ? fingerprint(input.value) : "text" in input ? input.text : textOf(input.expression);
  return JSON.stringify([
    [source.request.source.normalized, source.request.versionConstraints?.toString(), source.subdirectory],
    Array.from(variables, ([name, input]) => JSON.stringify([name, given(input)])).sort(),
    generated.map(([name, file]) => [name, typeof file === "object" ? file.text : file]),
  ]);
}

/** The changed files that may give a plan values which tftree cannot see. */
function unseenInputs({ before, after }: PlanPair, { paths }: GitChange): Diagnostic[] {
  const mayFeed = (plan: LoadedRoot | undefined, path: string): boolean => {
    const { hasUnknownInputs, inputsGap, reads } = plan?.workingFolder ?? {};
    if (hasUnknownInputs && (inputsGap ? !/\.(?:tf|tofu|md)$/.test(path) : reads?.includes(path))) return true;
    return !isSurelyModel(basename(path)) && (plan?.deployment?.strayFiles.includes(path) ?? false);
  };
  const path = paths.find((changed) => mayFeed(before, changed) || mayFeed(after, changed));
  if (path === undefined) return [];
  const detail = `${displayPath(path)} has changed, and may set variables in a way that is not known. Name the files in var_files.`;
  return [diagnostic("unknown-input", undefined, detail)];
}

/** All that marks a value as secret in a module: variables, outputs, and the lines that call `sensitive`. */
const secretMarks = /* @__PURE__ */ memoize(({ variables, outputs, files }: Module): string[] => [
  ...[...variables.values()].flatMap(({ name, sensitive, ephemeral }) => (sensitive || ephemeral ? `var.${name}` : [])),
  ...[...outputs.values()].flatMap(({ name, sensitive, ephemeral }) =>
    sensitive || ephemeral ? `output.${name}` : [],
  ),
  ...files.flatMap(({ source }) => source.text.split("\n").filter((line) => /\bsensitive\s*\(/.test(line))),
]);

function marksSecrets({ before, after }: PlanPair): boolean {
  const [former = [], present = []] = [before, after].map((plan) =>
    [...(plan?.config ?? [])].flatMap(({ address, module }) => secretMarks(module).map((mark) => `${address} ${mark}`)),
  );
  const known = new Set(former);
  return present.length > former.length || present.some((mark) => !known.has(mark));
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
  const given = unitFingerprint(before, change);
  const isSameUnit = given !== undefined && given === unitFingerprint(after, change);
  if (!isSameUnit) gaps.push(...unfetchedSource(after ?? before));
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
      (isSameUnit || [before, after].every(hasWholeModules)) &&
      schemas?.complete !== false,
    marksSecrets: marksSecrets(pair),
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
