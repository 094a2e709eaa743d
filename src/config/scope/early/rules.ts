import type { Attribute } from "../../../hcl/syntax.js";
import { convert } from "../../../hcl/values/convert.js";
import { BOOL } from "../../../hcl/values/type.js";
import { describe, isSensitive } from "../../../hcl/values/value.js";
import { didYouMean, quote } from "../../../util/wording.js";
import type { Variable } from "../../blocks/variable.js";
import { inputValue } from "../variables.js";
import type { EarlyScope } from "./early-scope.js";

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
  for (const variable of module.variables.values()) if (variable.constant) checkConstant(variable, scope);
}

function checkConstant(variable: Variable, scope: EarlyScope): void {
  if (scope.variable(variable.name, variable.range).trouble || !scope.onlyConstants) return;
  if (variable.deprecated !== undefined) warnOfDeprecation(variable, variable.deprecated, scope);
  for (const { condition, errorMessage, range } of variable.validations) {
    const { value: message } = scope.evaluate(errorMessage.expression);
    const verdict = convert(scope.evaluate(condition.expression).value, BOOL);
    if (!("value" in verdict) || verdict.value.kind === "null") {
      scope.fail("wrong-type", condition.expression, "A condition must be true or false.");
    } else if (verdict.value.kind === "bool" && !verdict.value.value) {
      const detail = `The value of var.${variable.name} fails its validation${message.kind === "string" && !isSensitive(message) ? `: ${quote(message.value)}` : ""}.`;
      const related = [{ message: "This is the rule", range }];
      scope.tree.report("invalid-variable-value", scope.givenAt(variable) ?? variable.range, detail, related);
    }
  }
}

function warnOfDeprecation(variable: Variable, message: string, scope: EarlyScope): void {
  const { caller, tree } = scope;
  const declared = variable.block.body.attributes.find(({ name }) => name === "deprecated");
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
