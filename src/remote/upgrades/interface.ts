import { formatLocalProvider } from "../../addresses/provider.js";
import { stepsOfTarget, type Target } from "../../addresses/target.js";
import { surveyOf } from "../../checks/rules/names/survey.js";
import { outputsTakenBy } from "../../checks/rules/terragrunt.js";
import { certainValue } from "../../checks/rules/values/assumptions.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { inputRange } from "../../config/scope/variables.js";
import { type Range, span } from "../../diagnostics/source.js";
import { convert } from "../../hcl/values/convert.js";
import { sameType } from "../../hcl/values/type.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { unitOf } from "../../load/terragrunt/index.js";
import { quote } from "../../util/wording.js";
import { repositoryAround } from "../../workspace/edits/readers.js";
import { isDownloaded, type RemoteCall } from "./calls.js";
import type { Release } from "./candidates.js";
import { type DescribedName, likelyNames } from "./likely-names.js";

/** Something that a call must change before it can take a release. */
export interface InterfaceChange {
  /**
   * - `argument-removed`: the call sets a variable that the release no longer has
   * - `argument-required`: the release has a variable with no default that the call does not set
   * - `argument-retyped`: the call's value no longer fits the variable's type
   * - `provider-required`: the release wants a provider configuration that the call does not pass
   * - `output-removed`: the caller uses an output that the release no longer has
   * - `resource-removed`: an `import` block leads to a resource that the release no longer has
   * - `address-taken`: the release declares what a `moved` or `removed` block says is gone
   */
  readonly kind:
    | "argument-removed"
    | "argument-required"
    | "argument-retyped"
    | "provider-required"
    | "output-removed"
    | "resource-removed"
    | "address-taken";
  readonly name: string;
  /** A guess at the new name of what was removed. */
  readonly likelyName: string | undefined;
  /** Where it is set or first used, or else the call. */
  readonly range: Range;
}

/** A call, the module that it has now, and the release that it is to take. */
interface ReleaseComparison {
  readonly call: RemoteCall;
  readonly root: LoadedRoot;
  readonly present: Module;
  readonly next: Module;
}

type NamedDeclarations = ReadonlyMap<string, DescribedName & { readonly range: Range }>;

function change(kind: InterfaceChange["kind"], name: string, range: Range, likelyName?: string): InterfaceChange {
  return { kind, name, likelyName, range: span(range) };
}

/** A unit's own and generated files may declare things too, which are no part of the release. */
function onlyIn<T extends DescribedName & { readonly range: Range }>(
  one: ReadonlyMap<string, T>,
  other: NamedDeclarations,
  root: LoadedRoot,
): T[] {
  return [...one.values()].filter(({ name, range }) => !other.has(name) && isDownloaded(root, range.source));
}

/** `findUses` is called only if the release has dropped something. */
function removals(
  kind: InterfaceChange["kind"],
  before: NamedDeclarations,
  after: NamedDeclarations,
  root: LoadedRoot,
  findUses: () => ReadonlyMap<string, Range>,
): InterfaceChange[] {
  const dropped = onlyIn(before, after, root);
  const uses = dropped.length > 0 ? [...findUses()].filter(([name]) => dropped.some((one) => one.name === name)) : [];
  if (uses.length === 0) return [];
  const guesses = likelyNames(dropped, onlyIn(after, before, root));
  return uses.map(([name, range]) => change(kind, name, range, guesses.get(name)));
}

/** A unit's inputs reach the engine as environment variables, so it would drop one without a word. */
function argumentsOf({ call: { block, sourceRange }, root: { workingFolder } }: ReleaseComparison): Map<string, Range> {
  if (block) return new Map(block.body.attributes.map(({ name, nameRange }) => [name, nameRange]));
  const inputs = [...(workingFolder.defaults ?? []), ...(workingFolder.environment ?? [])];
  return new Map(inputs.map(([name, input]) => [name, inputRange(input) ?? sourceRange]));
}

/** The outputs of a Terragrunt unit that other units of the repository use, each with one such place. */
function outputsUsedByUnits({ loader, directory }: Root): Map<string, Range> {
  const later = repositoryAround(loader, [directory])
    .roots()
    .filter(({ after }) => after.some((other) => other.directory === directory));
  const taken = later.flatMap((root) => unitOf(root) ?? []).flatMap(outputsTakenBy);
  return new Map(taken.filter((use) => use.directory === directory).map(({ output, range }) => [output, range]));
}

function outputsUsed({ call: { block, node }, root }: ReleaseComparison): Map<string, Range> {
  if (!block || !node.parent) return outputsUsedByUnits(root);
  const uses = new Map<string, Range>();
  for (const { name, range } of surveyOf(node.parent.module).outputUses.get(block.name) ?? [])
    if (!uses.has(name)) uses.set(name, range);
  return uses;
}

function newlyRequired({ root, present, next }: ReleaseComparison): Variable[] {
  const isRequired = (variable: Variable | undefined): boolean =>
    variable !== undefined && variable.default === undefined;
  return [...next.variables.values()].filter(
    (variable) =>
      isRequired(variable) &&
      !isRequired(present.variables.get(variable.name)) &&
      isDownloaded(root, variable.range.source),
  );
}

function retyped({ call: { block, node }, root, present, next }: ReleaseComparison): InterfaceChange[] {
  return (block?.body.attributes ?? []).flatMap((attribute) => {
    const [before, after] = [present, next].map(({ variables }) => variables.get(attribute.name)?.type);
    if (!after || !node.parent || (before && sameType(before, after))) return [];
    const value = certainValue(attribute.expression, node.parent, root);
    const isRefused = "problem" in convert(value, after) && !(before && "problem" in convert(value, before));
    return isRefused ? change("argument-retyped", attribute.name, attribute.nameRange) : [];
  });
}

function missingProviders({ call: { block }, present, next }: ReleaseComparison): InterfaceChange[] {
  if (!block) return [];
  const aliasesOf = ({ requiredProviders }: Module): string[] =>
    [...requiredProviders.values()].flatMap(({ aliases }) =>
      aliases.filter(({ alias }) => alias).map(formatLocalProvider),
    );
  const known = [...aliasesOf(present), ...block.providers.map(({ inChild }) => formatLocalProvider(inChild))];
  return aliasesOf(next)
    .filter((alias) => !known.includes(alias))
    .map((alias) => change("provider-required", alias, block.range));
}

/** The `import`, `moved` and `removed` blocks above a call that reach into its module, and that the release breaks. */
function brokenAddresses({ node }: RemoteCall, next: ReadonlySet<string>): InterfaceChange[] {
  const changes: InterfaceChange[] = [];
  const present = blockAddresses(node);
  for (let holder = node.parent; holder; holder = holder.parent) {
    const prefix = node.path
      .slice(holder.path.length)
      .map((name) => `module.${name}.`)
      .join("");
    const inside = (target: Target): string => {
      const address = stepsOfTarget(target)
        .map(({ name }) => name)
        .join(".");
      return address.startsWith(prefix) ? address.slice(prefix.length) : "";
    };
    const { imports, moved, removed } = holder.module;
    for (const { to, toRange } of imports) {
      if (present.has(inside(to)) && !next.has(inside(to)))
        changes.push(change("resource-removed", inside(to), toRange));
    }
    // Whether one instance is declared depends on values, which the check of the edited root looks at.
    const wholeMoves = moved.filter(({ from, to }) =>
      [from, to].every((end) => stepsOfTarget(end).at(-1)?.key === undefined),
    );
    for (const { from, range } of [...wholeMoves, ...removed]) {
      if (!present.has(inside(from)) && next.has(inside(from)))
        changes.push(change("address-taken", inside(from), range));
    }
  }
  return changes;
}

/** Each change once. What is wrong with the call today is not the release's doing. */
export function interfaceChanges(call: RemoteCall, root: LoadedRoot, release: Release): InterfaceChange[] {
  const next = release.module;
  // The run of a test takes its values from several places, and may leave some unused.
  if (!next || (call.block && !call.node.parent)) return [];
  const present = call.node.module;
  const comparison = { call, root, present, next };
  const given = argumentsOf(comparison);
  const removed = removals("argument-removed", present.variables, next.variables, root, () => given);
  const required = newlyRequired(comparison)
    .filter(({ name }) => !given.has(name) && !removed.some(({ likelyName }) => likelyName === name))
    .map(({ name }) => change("argument-required", name, call.block?.range ?? call.sourceRange));
  const outputs = removals("output-removed", present.outputs, next.outputs, root, () => outputsUsed(comparison));
  const addresses = brokenAddresses(call, release.addresses);
  return [...removed, ...required, ...retyped(comparison), ...missingProviders(comparison), ...outputs, ...addresses];
}

/** One or two sentences. */
export function describeChange({ kind, name, likelyName }: InterfaceChange): string {
  const guess = likelyName === undefined ? "" : ` It is probably ${quote(likelyName)} now.`;
  return {
    "argument-removed": `The argument ${quote(name)} is gone.${guess}`,
    "argument-required": `Set ${quote(name)}, which has no default.`,
    "argument-retyped": `The value of ${quote(name)} no longer fits its type.`,
    "provider-required": `Pass ${name} in "providers".`,
    "output-removed": `The output ${quote(name)} is gone.${guess}`,
    "resource-removed": `The resource ${name}, which an import block names, is gone.`,
    "address-taken": `It declares ${name}, which a moved or removed block says is gone.`,
  }[kind];
}

/** The calls and resources of a tree, from its top and with no keys: `module.subnets.aws_subnet.all` */
export function blockAddresses(top: Config): Set<string> {
  const addresses = [...top].flatMap(({ path, module }) => {
    const above = path.slice(top.path.length).map((name) => `module.${name}`);
    const own = [...module.resources.keys(), ...Array.from(module.calls.keys(), (name) => `module.${name}`)];
    return own.map((name) => [...above, name].join("."));
  });
  return new Set(addresses);
}
