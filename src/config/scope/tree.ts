import type { Report } from "../../diagnostics/diagnostic.js";
import type { FunctionTable } from "../../hcl/evaluation/evaluate.js";
import { standardFunctions } from "../../hcl/functions/index.js";
import { type Budget, createBudget } from "../../hcl/values/budget.js";
import type { Module } from "../module.js";
import type { RootInputs } from "./variables.js";

export type { VariableInput } from "./variables.js";

/** What the scopes of one tree share. */
export class ScopeTree {
  /** How many named values are being worked out, each for the one before. */
  depth = 0;
  private table: FunctionTable | undefined;

  /** The function library is loaded by the first call, since most trees have none. */
  readonly functions: FunctionTable = {
    get: (name) => this.library().get(name),
    keys: () => this.library().keys(),
  };

  constructor(
    readonly rootModule: Module,
    readonly inputs: RootInputs,
    readonly report: Report,
    readonly budget: Budget = createBudget(),
  ) {}

  private library(): FunctionTable {
    this.table ??= standardFunctions({ engine: this.rootModule.engine, files: this.inputs.files });
    return this.table;
  }
}
