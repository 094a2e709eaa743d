import type { Module } from "../../../config/module.js";
import { BUILT_IN_SCHEMA } from "../../../config/schemas/built-in.js";
import { standardFunctions } from "../../../config/scope/tree.js";
import type { Site } from "../../../config/walk/sites.js";
import type { Code } from "../../../diagnostics/codes.js";
import { type Range, span } from "../../../diagnostics/source.js";
import { ENGINES, type EngineName, otherEngine, otherEngineAdvice } from "../../../engines/engines.js";
import { argumentCountProblem } from "../../../hcl/evaluation/call.js";
import { isTemplateText, jsonTemplate } from "../../../hcl/json/string.js";
import type { CallExpression } from "../../../hcl/syntax.js";
import { walkExpression } from "../../../hcl/walk.js";
import { memoize } from "../../../util/memoize.js";
import { didYouMean, quote } from "../../../util/wording.js";

/** A mistake in a name. Whether it is an error depends on whether the engine comes to it. */
export interface NameMistake {
  readonly code: Code;
  readonly site: Site;
  /** The variable or call that it starts at decides which conditions lie around it. */
  readonly range: Range;
  readonly detail: string;
  /** A sentence that offers a near name, or "". It is slow, and so is asked for only where it is shown. */
  readonly suggest?: () => string;
  /**
   * When the engine meets it:
   * - `validating`: before it evaluates the argument, so neither `try` nor a condition hides it
   * - `planning`: likewise, but only for an instance of the block
   * - `evaluating`: only if it evaluates this very part of the expression
   */
  readonly metWhile: "validating" | "planning" | "evaluating";
}

const functionsOf = /* @__PURE__ */ memoize((engine: EngineName) => standardFunctions({ engine }));

/** Only a provider knows its own functions, but its module must declare it. */
function mistakeInProviderCall(module: Module, site: Site, call: CallExpression): NameMistake | undefined {
  const [, localName = "", ...rest] = call.name.split("::");
  const mistake = { code: "unknown-function", site, range: span(call), metWhile: "evaluating" } as const;
  const name = rest.at(-1);
  if (name === undefined) return { ...mistake, detail: "Write a provider's function as provider::PROVIDER::FUNCTION." };
  const provider = module.requiredProviders.get(localName)?.provider;
  if (!provider) {
    const detail = `To call a function of ${quote(localName)}, declare it in this module's "required_providers".`;
    const isEarly = ENGINES[module.engine].refuses.includes("guarded-provider-function");
    return { ...mistake, detail, metWhile: isEarly ? "validating" : "evaluating" };
  }
  const { functions = {} } = BUILT_IN_SCHEMA;
  if (!provider.isBuiltIn) return undefined;
  if (!Object.hasOwn(functions, name)) {
    const detail = `The built-in provider has no function ${quote(name)}.${didYouMean(name, Object.keys(functions))}`;
    return { ...mistake, detail };
  }
  const isCounted = call.expandsLast || call.arguments.length === 1;
  return isCounted ? undefined : { ...mistake, code: "wrong-argument-count", detail: `${name}() takes 1 argument.` };
}

/** What is wrong with a call, whatever its arguments hold. */
export function mistakeInCall(module: Module, site: Site, call: CallExpression): NameMistake | undefined {
  const { engine } = module;
  const { name } = call;
  if (name.startsWith("provider::")) return mistakeInProviderCall(module, site, call);
  const functions = functionsOf(engine);
  const definition = functions.get(name);
  if (!definition) {
    const detail = `There is no function ${quote(name)}.`;
    const suggest = (): string =>
      functionsOf(otherEngine(ENGINES[engine]).name).get(name)
        ? ` ${otherEngineAdvice(ENGINES[engine])}`
        : didYouMean(name, functions.keys());
    return { code: "unknown-function", site, range: span(call), detail, suggest, metWhile: "evaluating" };
  }
  const problem = !call.expandsLast && argumentCountProblem(definition, call.arguments.length);
  if (!problem) return undefined;
  const detail = `This call of ${name}() fails: ${problem}.`;
  return { code: "wrong-argument-count", site, range: span(call), detail, metWhile: "evaluating" };
}

/** The syntax errors inside the strings of a JSON argument. They are templates, which the engines read only to evaluate. */
export function mistakesInTemplates(site: Site): NameMistake[] {
  const mistakes: NameMistake[] = [];
  if (site.attribute.syntax !== "json" || site.role !== "value") return mistakes;
  walkExpression(site.attribute.expression, (node) => {
    if (node.kind !== "json-string" || !isTemplateText(node.value)) return;
    jsonTemplate(node, (_code, range, detail) => {
      mistakes.push({ code: "invalid-template", site, range: span(range ?? node), detail, metWhile: "evaluating" });
    });
  });
  return mistakes;
}
