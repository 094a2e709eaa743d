import type { Report } from "../../diagnostics/diagnostic.js";
import type { FunctionTable } from "../../hcl/evaluation/evaluate.js";
import { Peeks } from "../../hcl/native/peeks.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { type Budget, createBudget } from "../../hcl/values/budget.js";
import type { Module } from "../module.js";
import { standardFunctions } from "./functions.js";
import { Chain } from "./named-values.js";
import type { RootInputs } from "./variables.js";

/** What the scopes of one tree share. */
export class ScopeTree {
  readonly chain = new Chain();
  functions: FunctionTable;

  constructor(
    readonly rootModule: Module,
    readonly inputs: RootInputs,
    readonly report: Report,
    readonly budget: Budget = createBudget(),
    readonly peeks = new Peeks(),
  ) {
    this.functions = standardFunctions({
      engine: rootModule.engine,
      files: inputs.files,
      engineVersion: inputs.engineVersion,
    });
  }

  /** An argument's syntax tree, which is kept only as long as these scopes are. */
  expressionOf(attribute: Attribute): Expression {
    return this.peeks.expression(attribute);
  }
}

/** A module that is called many times would otherwise repeat each of its problems as often. */
export function withoutRepeats(report: Report): Report {
  const seen = new Set<string>();
  return (code, range, detail, related) => {
    const identity = `${range?.source.filename}:${range?.start}:${code}:${detail}`;
    if (!seen.has(identity)) report(code, range, detail, related);
    seen.add(identity);
  };
}
