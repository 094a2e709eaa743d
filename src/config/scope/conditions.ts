import { referencesIn } from "../../hcl/references.js";
import type { Attribute } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { BOOL, STRING } from "../../hcl/values/type.js";
import { describe, type Value } from "../../hcl/values/value.js";
import { quote } from "../../util/wording.js";
import type { Condition } from "../blocks/condition.js";
import type { Variable } from "../blocks/variable.js";
import type { ModuleScope } from "./scope.js";

const MAX_MESSAGE_LENGTH = 1000;

type Evaluate = (argument: Attribute) => Value;

/**
 * For a false condition, gives the end of a sentence, with its message if that can be shown. The message must work even
 * where the condition holds.
 */
export function failureOf(
  { condition, errorMessage, block }: Condition,
  scope: ModuleScope<object>,
  evaluate: Evaluate,
): string | undefined {
  const { report } = scope.tree;
  const message = evaluate(errorMessage);
  const asText = convert(message, STRING);
  if (block.type !== "validation" && (!("value" in asText) || message.kind === "null"))
    report("wrong-type", errorMessage.expression, `An error message must be text, but this is ${describe(message)}.`);
  const verdict = convert(evaluate(condition), BOOL);
  if (!("value" in verdict) || verdict.value.kind === "null") {
    report("wrong-type", condition.expression, "A condition must be true or false.");
    return undefined;
  }
  if (verdict.value.kind !== "bool" || verdict.value.value) return undefined;
  if (message.kind !== "string" || message.sensitive) return ".";
  const text = message.value.trim().replace(/\s+/g, " ");
  // A computed message may hold a secret. The author's own words do not.
  const isWritten = referencesIn(errorMessage.expression).length === 0 && !errorMessage.source.confidential;
  if (isWritten && text.length <= MAX_MESSAGE_LENGTH) return `: ${text.replaceAll('"', "'")}`;
  const { expression } = errorMessage;
  const isShown = scope.discretion.filter()?.(text) !== false;
  if (isShown || expression.kind !== "template" || expression.source.confidential)
    return scope.discreetly(() => `: ${quote(text)}.`);
  return `: ${quote(
    expression.parts
      .map((part) => (part.kind === "string" ? part.value : "(hidden)"))
      .join("")
      .trim(),
  )}.`;
}

/** False if a rule fails. */
export function checkValidations(variable: Variable, scope: ModuleScope<object>, evaluate: Evaluate): boolean {
  const { report } = scope.tree;
  let holds = true;
  for (const rule of variable.validations) {
    const message = failureOf(rule, scope, evaluate);
    if (message === undefined) continue;
    const detail = `The value of var.${variable.name} fails its validation${message}`;
    const related = [{ message: "This is the rule", range: rule.range }];
    report("invalid-variable-value", scope.givenAt(variable) ?? variable.range, detail, related);
    holds = false;
  }
  return holds;
}
