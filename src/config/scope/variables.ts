import type { Report } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseExpression } from "../../hcl/parse.js";
import { convert } from "../../hcl/values/convert.js";
import { isKnown, markIf, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { quote } from "../../util/wording.js";
import type { Variable } from "../blocks/variable.js";
import { FAILED, type Outcome } from "./outcome.js";
import type { EarlyScope } from "./scope.js";
import type { VariableInput } from "./tree.js";

/** Where the value of a variable is given, if that is in a file. */
export function givenAt({ name }: Variable, { caller, tree }: EarlyScope): Range | undefined {
  if (typeof caller !== "string")
    return caller.call.body.attributes.find((argument) => argument.name === name)?.expression;
  const input = tree.inputs.variables?.get(name);
  return input && "expression" in input ? input.expression : undefined;
}

/** Raw text is a string for a variable of a primitive type or of none, and an expression for any other. */
export function inputValue(input: VariableInput, { name, type, range }: Variable, report: Report): Value {
  if ("expression" in input) return evaluate(input.expression, undefined, report);
  if (!type || ["string", "number", "bool"].includes(type.kind)) return stringValue(input.text);
  const origin = input.origin === "--var" ? `--var ${name}` : `TF_VAR_${name}`;
  // The text may be a secret, so no message shows it.
  const refuse: Report = () =>
    report("invalid-variable-value", range, `The value of ${origin} is not a constant in HCL syntax.`);
  const expression = parseExpression(new Source(origin, input.text), refuse);
  return expression ? evaluate(expression, undefined, refuse) : UNKNOWN;
}

function given(variable: Variable, scope: EarlyScope): Outcome | undefined {
  const { caller, tree } = scope;
  if (typeof caller === "string") {
    const input = caller === "root" ? tree.inputs.variables?.get(variable.name) : undefined;
    const value = input && inputValue(input, variable, tree.decoder.report);
    return value && (isKnown(value) ? { value } : FAILED);
  }
  const argument = caller.call.body.attributes.find(({ name }) => name === variable.name);
  const outcome = argument && caller.scope.evaluate(argument.expression);
  if (!outcome || outcome.trouble || isKnown(outcome.value)) return outcome;
  return scope.fail(
    "unknown-early-value",
    argument.expression,
    `${quote(variable.name)} is a const variable, so its value must be known before any plan.`,
  );
}

function missing({ name, range }: Variable, scope: EarlyScope): Outcome {
  const { caller, tree } = scope;
  if (typeof caller === "string") {
    return scope.fail(
      "missing-variable-value",
      range,
      `var.${name} is needed to load the configuration. Give it a default, or set it with --var, --var-file, a tfvars file or TF_VAR_${name}.`,
    );
  }
  if (tree.decoder.engine.checksCallArguments) return FAILED;
  return scope.fail(
    "missing-variable-value",
    caller.call.range,
    `Set ${quote(name)}, which is needed to load the module.`,
  );
}

/** The value that a caller or the user gives a variable, or else its default, in the variable's type. */
export function variableValue(variable: Variable, scope: EarlyScope): Outcome {
  const outcome = given(variable, scope);
  if (outcome?.trouble === "error") return outcome;
  const secret = variable.sensitive || variable.ephemeral;
  const refuse = (detail: string): Outcome =>
    scope.fail("invalid-variable-value", givenAt(variable, scope) ?? variable.range, detail);
  if (!outcome || (outcome.value.kind === "null" && !variable.nullable)) {
    if (variable.default) return isKnown(variable.default) ? { value: markIf(secret, variable.default) } : FAILED;
    return outcome ? refuse(`var.${variable.name} cannot be null.`) : missing(variable, scope);
  }
  const converted = variable.type ? convert(outcome.value, variable.type) : outcome;
  if ("value" in converted) return { value: markIf(secret, converted.value), trouble: outcome.trouble };
  return refuse(`The value of var.${variable.name} does not fit its type${secret ? "" : `: ${converted.problem}`}.`);
}
