import type { Report } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { parseExpression } from "../../hcl/parse.js";
import type { Attribute } from "../../hcl/syntax.js";
import type { Lead } from "../../hcl/trace/lead.js";
import { derived } from "../../hcl/values/derivation.js";
import { isKnown, isSensitive } from "../../hcl/values/measure.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { markIf, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import type { Variable } from "../blocks/variable.js";

/** Raw text for a variable, from the command line or the environment. */
export interface TextInput {
  readonly text: string;
  readonly origin: "--var" | "environment";
  /** Where the text comes from, if that is in a file. */
  readonly range?: Range | undefined;
  /** For text that a wrapper works out: see `ComputedInput`. */
  readonly isPrivate?: (() => boolean) | undefined;
  /** @internal */
  readonly lead?: Lead | undefined;
}

/** A value that a wrapper such as Terragrunt works out and passes on as JSON in `TF_VAR_*`. It may be unknown. */
export interface ComputedInput {
  readonly value: Value;
  readonly range: Range;
  /** @internal */
  readonly lead?: Lead | undefined;
  /** Whether it may hold text from a tfvars file, the environment or a file that Git does not track. */
  readonly isPrivate?: (() => boolean) | undefined;
}

/** A value for a root variable. An Attribute is an argument of a tfvars file. */
export type VariableInput = Attribute | TextInput | ComputedInput;

/** What the values of a tree depend on, besides the configuration. */
export interface RootInputs {
  /** The release of the engine. If given, each `required_version` is tested against it. */
  readonly engineVersion?: string | undefined;
  /** @internal */
  readonly variables?: ReadonlyMap<string, VariableInput> | undefined;
  /** @internal True if a variable that is not in `variables` may be set in some other way. It is then unknown, not its default. */
  readonly unknownInputs?: boolean | undefined;
  /** Without it, the file functions give unknown values. */
  readonly files?: FileAccess | undefined;
  /** @internal True if no plan is made in the workspace "default", which `workspace` gives where none is selected. */
  readonly lacksDefaultWorkspace?: boolean | undefined;
  /** Gives the value of `terraform.workspace`. */
  readonly workspace?: (() => string) | undefined;
}

export function inputRange(input: VariableInput | undefined): Range | undefined {
  return input && "expression" in input ? input.expression : input?.range;
}

/** Raw text is a string for a variable of a primitive type or of none, and an expression for any other. */
function takesRawText({ type }: Variable): boolean {
  return !type || type.kind === "string" || type.kind === "number" || type.kind === "bool";
}

/** The value of an input, before it is converted to the variable's type. No message quotes it: it may be a secret. */
export function inputValue(input: VariableInput, variable: Variable, report: Report): Value {
  if ("value" in input) return takesRawText(variable) ? asRawText(input.value) : input.value;
  const { name } = variable;
  if ("expression" in input) {
    const advice = `The value of var.${name} must be a constant. If it is text, put it in quotes.`;
    return evaluate(input.expression, undefined, (code, range) => report(code, range, advice));
  }
  if (takesRawText(variable)) return stringValue(input.text);
  const origin = input.origin === "--var" ? `--var ${name}` : `TF_VAR_${name}`;
  const detail = `The value of ${origin} is not a constant in HCL syntax.`;
  const refuse: Report = () => report("invalid-variable-value", input.range ?? variable.range, detail);
  const expression = parseExpression(new Source(origin, input.text, { confidential: true }), refuse);
  return expression ? evaluate(expression, undefined, refuse) : UNKNOWN;
}

function asRawText(value: Value): Value {
  if (value.kind === "string") return value;
  return markIf(
    isSensitive(value),
    isKnown(value) ? stringValue(toJsonText(value)) : derived(UNKNOWN, "text", [value]),
  );
}
