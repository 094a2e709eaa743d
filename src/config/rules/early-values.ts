import { argumentNamed } from "../../hcl/schema.js";
import type { Attribute } from "../../hcl/syntax.js";
import { describe } from "../../hcl/values/value.js";
import { didYouMean, quote } from "../../util/wording.js";
import type { Variable } from "../blocks/variable.js";
import { checkValidations } from "../scope/conditions.js";
import type { EarlyScope } from "../scope/early-scope.js";
import { inputValue } from "../scope/variables.js";

/** Terraform reads every value that it is given, needed or not. */
export function checkInputs({ tree, module, onlyConstants }: EarlyScope): void {
  if (!onlyConstants || !module.complete) return;
  const { report } = tree;
  for (const [name, input] of tree.inputs.variables ?? []) {
    const variable = module.variables.get(name);
    if (variable) {
      inputValue(input, variable, report);
    } else if ("expression" in input || ("origin" in input && input.origin === "--var")) {
      const detail = `The root module has no variable ${quote(name)}.${didYouMean(name, module.variables.keys())}`;
      if ("expression" in input) report("undeclared-variable-value", input.nameRange, detail);
      else report("undeclared-variable-option", undefined, detail);
    }
  }
}

/** What the engine evaluates in every module as it loads it, whether or not a source depends on it. */
export function checkEarlyValues(scope: EarlyScope): void {
  const { module } = scope;
  if (!scope.onlyConstants) {
    for (const { forEach } of module.providerConfigurations.values()) if (forEach) checkInstanceKeys(forEach, scope);
  }
  if (!scope.hasConstVariables) return;
  for (const variable of module.variables.values()) if (variable.constant) checkConstant(variable, scope);
}

function checkConstant(variable: Variable, scope: EarlyScope): void {
  if (scope.variable(variable.name, variable.range).trouble || !scope.onlyConstants) return;
  if (variable.deprecated !== undefined) warnOfDeprecation(variable, variable.deprecated, scope);
  checkValidations(variable, scope, ({ expression }) => scope.evaluate(expression).value);
}

function warnOfDeprecation(variable: Variable, message: string, scope: EarlyScope): void {
  const { caller, tree } = scope;
  const declared = argumentNamed(variable.block.body, "deprecated");
  const range = caller === "root" ? tree.inputs.variables?.has(variable.name) && declared : scope.givenAt(variable);
  if (range)
    tree.report(
      "deprecated-variable",
      range,
      `var.${variable.name} is given a value. Its author says: ${quote(message)}`,
    );
}

/** A provider's `for_each` is a map, or a set of strings. */
function checkInstanceKeys(forEach: Attribute, scope: EarlyScope): void {
  const value = scope.required(forEach);
  if (value.kind === "unknown" || "entries" in value) return;
  if (value.kind === "set" && value.items.every(({ kind }) => kind === "string" || kind === "unknown")) return;
  const found = value.kind === "set" ? "this set holds something else" : `this is ${describe(value)}`;
  scope.fail(
    "invalid-provider-instances",
    forEach.expression,
    `"for_each" takes a map or a set of strings, but ${found}.`,
  );
}
