// A value has one mark, `sensitive`. Ephemeral values spread in the same way, so a tree that has any is searched a
// second time, with that mark standing for "ephemeral". In each search the other kind of secret is unknown.

import type { Action } from "../../config/blocks/action.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Module } from "../../config/module.js";
import type { FunctionDefinition, FunctionTable } from "../../hcl/evaluation/scope.js";
import { functionName } from "../../hcl/functions/traits.js";
import { isSensitive } from "../../hcl/values/measure.js";
import { BOOL, mapValues } from "../../hcl/values/type.js";
import { innerValues, markIf, NULL, presentValue, UNKNOWN, type Value, withFacts } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";

export type Mark = "sensitive" | "ephemeral";

const mayHaveEphemeral = /* @__PURE__ */ memoize(({ files }: Module) =>
  files.some(({ source }) => /\bephemeral(?:"|\s*=|\s+["\w-]+\s+["\w-]+\s*\{)|\.applying\b/.test(source.text)),
);

/** The searches that some modules need. */
export function marksIn(modules: readonly Module[]): Mark[] {
  return modules.some((module) => mayHaveEphemeral(module)) ? ["sensitive", "ephemeral"] : ["sensitive"];
}

/** Stands for a secret of the other kind. */
export function hidden(value: Value): Value {
  return markIf(isSensitive(value), UNKNOWN);
}

function markedAsNull(value: Value): Value {
  if (value.sensitive) return value.kind === "unknown" ? UNKNOWN : NULL;
  if ("items" in value) return withFacts(value, { items: value.items.map(markedAsNull) });
  return "entries" in value ? withFacts(value, { entries: mapValues(value.entries, markedAsNull) }) : value;
}

const FOR_EPHEMERAL_MARKS = new Map<string, (value: Value) => Value>([
  ["ephemeralasnull", markedAsNull],
  ["issensitive", () => presentValue(BOOL)],
  ["nonsensitive", (value) => value],
  ["sensitive", hidden],
]);

/** The functions for a search, which put a mark only where the engine is certain to. */
export function withMarks(functions: FunctionTable, mark: Mark): FunctionTable {
  const adapt = (name: string): FunctionDefinition | undefined => {
    const definition = functions.get(name);
    const plainName = functionName({ name });
    const change = mark === "ephemeral" && FOR_EPHEMERAL_MARKS.get(plainName);
    if (definition && change) return { ...definition, call: ([value = UNKNOWN]) => change(value) };
    if (!definition || plainName !== "try") return definition;
    // An argument that is not known may yet fail, and leave the result to the next.
    const unmarked = (value: Value): Value => (value.kind === "unknown" && value.sensitive ? UNKNOWN : value);
    return { ...definition, call: (args, site) => unmarked(definition.call(args, site)) };
  };
  return { get: memoize(adapt), keys: () => functions.keys() };
}

/** Like `isSensitive`, but it also looks into the arguments of the resources in a value. */
export function holdsMark(whole: Value): boolean {
  const values = new Set([whole]);
  for (const value of values) {
    if (value.sensitive) return true;
    const parts = value.kind === "unknown" ? value.parts : undefined;
    for (const key of parts?.keys() ?? []) values.add(parts?.get(key) ?? UNKNOWN);
    for (const inner of innerValues(value)) values.add(inner);
  }
  return false;
}

/** HashiCorp's providers end the name of each write-only argument with `_wo`, but for a few in these two. */
const OWN_WRITE_ONLY_NAMES = ["hcp", "vault"];

/** Whether a block certainly stores what is at a path of names in it. Only a write-only argument is not stored. */
export function isStored(block: Resource | Action, path: readonly string[]): boolean {
  const mode = "mode" in block ? block.mode : "managed";
  const { isBuiltIn, namespace, type } = block.provider;
  if (mode !== "managed") return mode === "data";
  if (isBuiltIn) return path[0] !== "store";
  const mayBeWriteOnly = path.some((name) => /_wo$|write_?only/.test(name));
  return namespace === "hashicorp" && !OWN_WRITE_ONLY_NAMES.includes(type) && !mayBeWriteOnly;
}
