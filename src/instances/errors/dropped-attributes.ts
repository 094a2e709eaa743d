// The engines drop an attribute that an object type lacks, in silence. If it is a typo of an optional one, the default applies.

import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import { originOfName } from "../../config/scope/plan/origins.js";
import type { PlanScope } from "../../config/scope/plan/plan-scope.js";
import type { Range } from "../../diagnostics/source.js";
import { isWithinRange } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { argumentNamed } from "../../hcl/schema.js";
import { evaluateLead, type PathStep } from "../../hcl/trace/lead.js";
import { follow } from "../../hcl/trace/trace.js";
import { innerTypes, type ObjectType, type Type } from "../../hcl/values/type.js";
import type { Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { didYouMean, quote } from "../../util/wording.js";

const MAX_FINDINGS = 20;

interface Dropped {
  readonly path: readonly PathStep[];
  readonly key: string;
  readonly meant: string;
  /** True if all the keys that the object loses are close typos of its attributes. */
  readonly isPlain: boolean;
}

const hasOptional: (type: Type) => boolean = /* @__PURE__ */ memoize(
  (type: Type) => (type.kind === "object" && Boolean(type.optional?.size)) || innerTypes(type).some(hasOptional),
);

/** `enableLogs` and `log_enabled` both give `enabl` and `log`. */
function stemsOf(name: string): string[] {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return words
    .filter(Boolean)
    .map((word) => word.replace(/(?<=\w{2})(?:ies|y|es|s|ed|e|ion|ing)$/, ""))
    .sort();
}

/** A typo, or the same words in another form. `min_size` and `max_size`, or `ipv4` and `ipv6`, are different things. */
function isTypo(key: string, name: string): boolean {
  const [a, b] = [stemsOf(key), stemsOf(name)];
  if (a.join() === b.join()) return true;
  const [bareKey, bareName] = [key, name].map((text) => text.toLowerCase().replace(/[^a-z\d]/g, "")) as [
    string,
    string,
  ];
  if (bareKey === bareName) return true;
  if (bareKey.replace(/\d/g, "") === bareName.replace(/\d/g, "")) return false;
  const [keyWords, nameWords] = [key.split("_"), name.split("_")];
  if (keyWords.length !== nameWords.length) return didYouMean(bareKey, [bareName]) !== "" && bareKey.length > 8;
  const isNear = (word: string, other = ""): boolean => word === other || didYouMean(word, [other]) !== "";
  return didYouMean(key, [name]) !== "" && keyWords.every((word, index) => isNear(word, nameWords[index]));
}

/** `versioning` for `versioning_enabled`, or `size_gb` for `size`. */
function differsByOneWord(key: string, name: string): boolean {
  const [short = [], long = []] = [stemsOf(key), stemsOf(name)].sort((a, b) => a.length - b.length);
  return short.length > 0 && long.length === short.length + 1 && short.every((word) => long.includes(word));
}

function typosIn(entries: ReadonlyMap<string, Value>, type: ObjectType, path: readonly PathStep[]): Dropped[] {
  const extra = [...entries.keys()].filter((key) => !type.attributes.has(key));
  if (extra.length === 0 || extra.length > MAX_FINDINGS) return [];
  const leftOut = [...(type.optional?.keys() ?? [])].filter((name) => !entries.has(name));
  const typos = extra.map((key) => leftOut.find((name) => isTypo(key, name)));
  const isPlain = !typos.includes(undefined);
  return extra.flatMap((key, index) => {
    const meant =
      typos[index] ?? (extra.length === 1 ? leftOut.find((name) => differsByOneWord(key, name)) : undefined);
    return meant === undefined ? [] : { path, key, meant, isPlain };
  });
}

function collect(value: Value, type: Type | undefined, path: PathStep[], found: Dropped[]): void {
  if (!type || found.length >= MAX_FINDINGS || !("entries" in value || "items" in value) || !hasOptional(type)) return;
  if (type.kind === "object" && "entries" in value) found.push(...typosIn(value.entries, type, [...path]));
  const elements: Iterable<[string | number, Value]> = "entries" in value ? value.entries : value.items.entries();
  for (const [key, item] of elements) {
    const inner =
      type.kind === "object"
        ? type.attributes.get(String(key))
        : type.kind === "tuple"
          ? type.elements[Number(key)]
          : innerTypes(type)[0];
    path.push({ key, value: item });
    collect(item, inner, path, found);
    path.pop();
  }
}

/** Each instance of a module may be given the same large value, which is walked once. */
const droppedBy = /* @__PURE__ */ memoize((type: Type) =>
  memoize((value: Value): readonly Dropped[] => {
    const found: Dropped[] = [];
    collect(value, type, [], found);
    return found;
  }),
);

function hasAttribute(type: Type | undefined, key: string): boolean {
  if (!type) return false;
  return (
    (type.kind === "object" && type.attributes.has(key)) || innerTypes(type).some((inner) => hasAttribute(inner, key))
  );
}

/** Whether something else has a use for a key: the caller reads or declares it, or another of its calls does. */
function isUsedElsewhere(key: string, scope: PlanScope): boolean {
  const caller = scope.caller === "root" ? undefined : (scope.caller.scope as PlanScope | undefined)?.config;
  if (!caller) return false;
  const declares = ({ variables }: Module): boolean =>
    [...variables.values()].some(({ type }) => hasAttribute(type, key));
  const reads = ({ source: { text } }: Module["files"][number]): boolean =>
    text.includes(`["${key}"]`) ||
    text
      .split(`.${key}`)
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest));
  const others = [...caller.children.values()].map(({ module }) => module).filter((module) => module !== scope.module);
  return [caller.module, ...others].some(declares) || caller.module.files.some(reads);
}

/** Reports the keys of a variable's value that its type drops, and that look like typos. */
export function checkDroppedAttributes(variable: Variable, given: Value, scope: PlanScope): void {
  if (!variable.type || !hasOptional(variable.type)) return;
  for (const { path, key, meant, isPlain } of droppedBy(variable.type)(given)) {
    const argument = scope.givenAt(variable);
    if (!argument) continue;
    const steps = [{ key: variable.name }, ...path, { key, wantsKey: true }];
    const { source, start, end } = argument;
    const lead = originOfName({ kind: "variable", name: "var", source, start, end }, steps, scope);
    const written = "expression" in lead ? follow(lead).end.expression : undefined;
    // An object that is written elsewhere may serve other ends too, and be passed on whole on purpose.
    if (!(written && isWithinRange(written, argument)) && (!isPlain || isUsedElsewhere(key, scope))) continue;
    const isKey = written?.kind === "key" || written?.kind === "string" || written?.kind === "json-string";
    const named = given.sensitive ? "one of these attributes" : `the attribute ${scope.discreetly(() => quote(key))}`;
    const detail = detailOf(variable.name, isKey ? "this attribute" : named, meant);
    const related = [{ message: "The type is declared here", range: variable.range }];
    scope.tree.report("dropped-attribute", isKey && written.source.filename ? written : argument, detail, related);
  }
}

/** The same for the defaults of a module's variables, unless the engine warns of those itself. */
export function checkDroppedDefaults(module: Module, report: (range: Range, detail: string) => void): void {
  if (ENGINES[module.engine].warnsOfIgnoredSettings) return;
  for (const { name, type, block, default: converted } of module.variables.values()) {
    const isEmpty =
      !converted ||
      ("entries" in converted ? converted.entries.size : "items" in converted ? converted.items.length : 0) === 0;
    const attribute = type && !isEmpty && hasOptional(type) && argumentNamed(block.body, "default");
    if (!attribute) continue;
    const expression = peekExpression(attribute);
    const found: Dropped[] = [];
    collect(evaluateLead({ expression }), type, [], found);
    for (const { path, key, meant } of found) {
      const { end } = follow({ expression, path: [...path, { key, wantsKey: true }] });
      report(end.expression, detailOf(name, "this attribute", meant));
    }
  }
}

function detailOf(variable: string, what: string, meant: string): string {
  return `The type of var.${variable} lacks ${what}, so it is dropped. Did you mean ${quote(meant)}?`;
}
