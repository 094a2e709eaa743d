import { surveyOf } from "../../checks/rules/names/survey.js";
import type { Module } from "../../config/module.js";
import { type Range, span } from "../../diagnostics/source.js";
import type { LoadedRoot } from "../../load/root.js";
import { quote } from "../../util/wording.js";
import type { RemoteCall } from "./calls.js";
import { likelyNames, type Named } from "./likely-names.js";

/** Something that a call must change before it can take a release. */
export interface InterfaceChange {
  /**
   * - `argument-removed`: the call sets a variable that the release no longer has
   * - `argument-required`: the release has a variable with no default that the call does not set
   * - `output-removed`: the caller uses an output that the release no longer has
   */
  readonly kind: "argument-removed" | "argument-required" | "output-removed";
  readonly name: string;
  /** A guess at its new name. */
  readonly likelyName: string | undefined;
  /** Where it is set or first used, or else the call. */
  readonly range: Range;
}

type Declarations = ReadonlyMap<string, Named>;

const knownRenames = new WeakMap<Declarations, WeakMap<Declarations, Map<string, string>>>();

function renames(before: Declarations, after: Declarations): ReadonlyMap<string, string> {
  const byRelease = knownRenames.get(before) ?? new WeakMap<Declarations, Map<string, string>>();
  const onlyIn = (one: Declarations, other: Declarations): Named[] =>
    [...one.values()].filter(({ name }) => !other.has(name));
  const names = byRelease.get(after) ?? likelyNames(onlyIn(before, after), onlyIn(after, before));
  knownRenames.set(before, byRelease.set(after, names));
  return names;
}

/** A unit's inputs reach the engine as environment variables, so it would drop one without a word. */
function argumentsOf({ block, sourceRange }: RemoteCall, { workingFolder }: LoadedRoot): Map<string, Range> {
  if (block) return new Map(block.body.attributes.map(({ name, nameRange }) => [name, nameRange]));
  const inputs = [...(workingFolder.defaults ?? []), ...(workingFolder.environment ?? [])];
  return new Map(inputs.map(([name, input]) => [name, ("range" in input && input.range) || sourceRange]));
}

function outputsUsed({ block, node }: RemoteCall): Map<string, Range> {
  const uses = block && node.parent ? surveyOf(node.parent.module).outputUses.get(block.name) : undefined;
  return new Map(uses?.toReversed().map(({ name, range }) => [name, range]));
}

/** Each change once. What is wrong with the call today is not the release's doing. */
export function interfaceChanges(call: RemoteCall, root: LoadedRoot, next: Module): InterfaceChange[] {
  const present = call.node.module;
  const given = argumentsOf(call, root);
  const removed = (
    kind: InterfaceChange["kind"],
    uses: Map<string, Range>,
    before: Declarations,
    after: Declarations,
  ): InterfaceChange[] =>
    [...uses]
      .filter(([name]) => before.has(name) && !after.has(name))
      .map(([name, range]) => ({ kind, name, likelyName: renames(before, after).get(name), range: span(range) }));
  const removedArguments = removed("argument-removed", given, present.variables, next.variables);
  const isNewlyRequired = (name: string): boolean =>
    !present.variables.has(name) || present.variables.get(name)?.default !== undefined;
  const required = [...next.variables.values()]
    .filter(({ name, default: value }) => value === undefined && !given.has(name) && isNewlyRequired(name))
    .filter(({ name }) => !removedArguments.some(({ likelyName }) => likelyName === name))
    .map(
      ({ name }): InterfaceChange => ({
        kind: "argument-required",
        name,
        likelyName: undefined,
        range: span(call.block?.range ?? call.sourceRange),
      }),
    );
  return [
    ...removedArguments,
    ...required,
    ...removed("output-removed", outputsUsed(call), present.outputs, next.outputs).reverse(),
  ];
}

/** One sentence. */
export function describeChange({ kind, name, likelyName }: InterfaceChange): string {
  if (kind === "argument-required") return `Set ${quote(name)}, which has no default.`;
  const guess = likelyName === undefined ? "" : ` It is probably ${quote(likelyName)} now.`;
  return `The ${kind === "output-removed" ? "output" : "argument"} ${quote(name)} is gone.${guess}`;
}
