import { span } from "../../diagnostics/source.js";
import type { Engine } from "../../engines/engines.js";
import { FEATURE_NAMES, FEATURES, type FeatureName } from "../../engines/features.js";
import { hasFeature } from "../../engines/releases.js";
import { functionName, traitsOf } from "../../hcl/functions/traits.js";
import { callsIn, type Reference, stepName } from "../../hcl/references.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";
import type { Module } from "../module.js";
import { namesAt, peekExpressionsAt, type Site } from "../walk/sites.js";
import { walkModule } from "../walk/walk-module.js";
import type { FeatureUse } from "./feature-use.js";

/** How to find a feature in expressions. Only blocks whose text matches `mention` are parsed and searched. */
interface Finder {
  readonly feature: FeatureName;
  readonly mention: string;
  call?(call: CallExpression, module: Module): boolean;
  reference?(reference: Reference, site: Site): boolean;
}

const NAMESPACED_CALL = String.raw`::\s*[\w-]+\s*\(`;

function isBuiltInProviderCall({ name }: CallExpression, module: Module): boolean {
  const [prefix, localName = ""] = name.split("::");
  return prefix === "provider" && module.providerFor(localName).isBuiltIn;
}

function isNegativeNumber(node: Expression | undefined): boolean {
  return node?.kind === "unary" && node.operator === "-" && node.operand.kind === "number";
}

function isNull(node: Expression | undefined): boolean {
  return node?.kind === "literal" && node.value === null;
}

const FINDERS: readonly Finder[] = [
  { feature: "namespaced-functions", mention: NAMESPACED_CALL, call: ({ name }) => name.includes("::") },
  { feature: "built-in-provider-functions", mention: NAMESPACED_CALL, call: isBuiltInProviderCall },
  {
    feature: "negative-element",
    mention: String.raw`,\s*-\s*\d+[\s,]*\)`,
    call: (call) => functionName(call) === "element" && isNegativeNumber(call.arguments[1]),
  },
  {
    feature: "contains-null",
    mention: String.raw`contains\s*\([^=]{0,200}null`,
    call: (call) => functionName(call) === "contains" && isNull(call.arguments[1]),
  },
  {
    feature: "applying",
    mention: String.raw`\.applying`,
    reference: ({ root, steps }) => (root === "terraform" || root === "tofu") && stepName(steps[0]) === "applying",
  },
  {
    feature: "tofu-namespace",
    mention: String.raw`tofu\.workspace`,
    reference: ({ root, steps }) => root === "tofu" && stepName(steps[0]) === "workspace",
  },
  {
    feature: "action-caller",
    mention: String.raw`caller[.[\s]`,
    reference: ({ root }, { part }) => root === "caller" && part.kind === "action",
  },
  ...FEATURE_NAMES.flatMap((feature) =>
    (FEATURES[feature].functions ?? []).map(
      (name): Finder => ({ feature, mention: String.raw`${name}\s*\(`, call: (call) => functionName(call) === name }),
    ),
  ),
];

/** The calls inside `try` and `can`, whose failure does no harm. */
function guardedCalls(calls: readonly CallExpression[]): Set<CallExpression> {
  const guards = calls.filter((call) => traitsOf(call).catches);
  return new Set(guards.flatMap((guard) => guard.arguments.flatMap(callsIn)));
}

function usesAt(site: Site, finders: readonly Finder[], module: Module): FeatureUse[] {
  const { calls, references } = namesAt(site, peekExpressionsAt(site));
  const uses: FeatureUse[] = [];
  let guarded: Set<CallExpression> | undefined;
  for (const finder of finders) {
    const { feature } = finder;
    for (const call of calls) {
      if (!finder.call?.(call, module)) continue;
      guarded ??= guardedCalls(calls);
      // No `try` excuses a matter of syntax, such as "::". The engines parse a JSON string only when they need it.
      if (FEATURES[feature].failsLate && guarded.has(call)) continue;
      uses.push({ feature, range: span(call), failsLate: call.source.isJson });
    }
    for (const reference of references) {
      if (finder.reference?.(reference, site)) uses.push({ feature, range: span(reference) });
    }
  }
  return uses;
}

/** Where the expressions of a module use what a release lacks. */
export function expressionFeatures(module: Module, engine: Engine, release: string): FeatureUse[] {
  const finders = FINDERS.filter(({ feature }) => !hasFeature(engine, feature, release));
  if (finders.length === 0) return [];
  const mentioning = new RegExp([...new Set(finders.map(({ mention }) => mention))].join("|"));
  if (!module.files.some(({ source }) => source.isJson || mentioning.test(source.text))) return [];

  const uses: FeatureUse[] = [];
  walkModule(module, {
    mentioning,
    attribute(_attribute, _blocks, site) {
      for (const use of usesAt(site, finders, module)) uses.push(use);
    },
  });
  return uses;
}
