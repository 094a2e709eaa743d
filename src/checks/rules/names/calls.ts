import type { Module } from "../../../config/module.js";
import { standardFunctions } from "../../../config/scope/functions.js";
import type { Site } from "../../../config/walk/sites.js";
import { span } from "../../../diagnostics/source.js";
import { ENGINES, type EngineName, otherEngine, otherEngineAdvice } from "../../../engines/engines.js";
import { argumentCountProblem } from "../../../hcl/evaluation/call.js";
import type { FunctionTable } from "../../../hcl/evaluation/scope.js";
import type { CallExpression } from "../../../hcl/syntax.js";
import { didYouMean, quote } from "../../../util/wording.js";
import type { Suspect } from "./suspect.js";

const tables = new Map<EngineName, FunctionTable>();

function functionsOf(engine: EngineName): FunctionTable {
  const table = tables.get(engine) ?? standardFunctions({ engine });
  tables.set(engine, table);
  return table;
}

/** What is wrong with a call, whatever its arguments hold. */
export function suspectCall({ engine }: Module, site: Site, call: CallExpression): Suspect | undefined {
  const { name } = call;
  // Only the provider knows its own functions.
  if (name.startsWith("provider::")) return undefined;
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
