import type { FunctionTable } from "../../hcl/evaluation/evaluate.js";
import { type FileAccess, standardFunctions } from "../../hcl/functions/index.js";
import type { Attribute } from "../../hcl/syntax.js";
import { createBudget } from "../../hcl/values/budget.js";
import type { Decoder } from "../decoder.js";
import type { Module } from "../module.js";

/** A value for a root variable: an argument of a tfvars file, or raw text from the command line or the environment. */
export type VariableInput = Attribute | { readonly text: string; readonly origin: "--var" | "environment" };

/** What module sources and the like may depend on, besides the configuration. */
export interface EarlyInputs {
  readonly variables?: ReadonlyMap<string, VariableInput>;
  /** Without it, the file functions give unknown values. */
  readonly files?: FileAccess;
  /** Gives the value of `terraform.workspace`. */
  readonly workspace?: () => string;
}

/** What all early evaluation in one tree shares. */
export class EarlyTree {
  readonly budget = createBudget();
  /** How many named values are being worked out, each for the one before. */
  depth = 0;
  private table: FunctionTable | undefined;

  constructor(
    readonly rootModule: Module,
    readonly inputs: EarlyInputs,
    readonly decoder: Decoder,
  ) {}

  get functions(): FunctionTable {
    this.table ??= standardFunctions({ engine: this.rootModule.engine, files: this.inputs.files });
    return this.table;
  }

  get onlyConstants(): boolean {
    return this.decoder.engine.earlyValues === "const-variables";
  }
}
