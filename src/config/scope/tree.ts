import type { Report } from "../../diagnostics/diagnostic.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import type { FunctionTable } from "../../hcl/evaluation/scope.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { functionLibrary } from "../../hcl/functions/index.js";
import { Peeks } from "../../hcl/native/nodes.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { type Budget, createBudget } from "../../hcl/values/budget.js";
import type { Module } from "../module.js";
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

/** Whose functions are wanted, and how they reach files. Without `files`, the file functions give unknown values. */
export interface FunctionOptions {
  readonly engine: EngineName;
  /** The newest release by default. */
  readonly engineVersion?: string | undefined;
  readonly files?: FileAccess | undefined;
}

/** The functions of an engine. One whose result cannot be known here gives an unknown value and a warning. */
export function standardFunctions({ engine, engineVersion, files }: FunctionOptions): FunctionTable {
  let loaded: FunctionTable | undefined;
  // Most runs call no function, and so never load the library.
  const library = (): FunctionTable => {
    loaded ??= functionLibrary({
      ...ENGINES[engine].functions,
      containsTakesNull: hasFeature(ENGINES[engine], "contains-null", engineVersion),
      mergesYamlLists: hasFeature(ENGINES[engine], "yaml-merge-list", engineVersion),
      files,
    });
    return loaded;
  };
  return { get: (name) => library().get(name), keys: () => library().keys() };
}
