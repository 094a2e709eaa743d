import type { Budget } from "../../../hcl/values/budget.js";
import { convert } from "../../../hcl/values/convert.js";
import { loosely } from "../../../hcl/values/loose.js";
import { ANY, type Type, typeFromJson } from "../../../hcl/values/type.js";
import { markIf, UNKNOWN, unknownValue, type Value } from "../../../hcl/values/value.js";
import type { AttributeSchema } from "../../schemas/schema-types.js";

/** An object's attributes are left as they are written: the provider, not the type, fills in those that are missing. */
function typeOfAttribute({ type }: AttributeSchema): Type {
  const whole = type === undefined ? ANY : typeFromJson(type);
  return "element" in whole && whole.element.kind === "object" ? ANY : whole;
}

/** Whether the provider hides an attribute, or any part of it. */
function isSecret({ sensitive, write_only, nested_type }: AttributeSchema): boolean {
  return Boolean(sensitive || write_only || Object.values(nested_type?.attributes ?? {}).some(isSecret));
}

/** An argument as the provider gets it. One that does not fit is unknown: the engine would refuse it. */
export function conform(value: Value, schema: AttributeSchema, budget: Budget): Value {
  const converted = convert(value, typeOfAttribute(schema), budget);
  return markIf(isSecret(schema), "value" in converted ? converted.value : UNKNOWN);
}

/** An argument as a reference reads it back. Where `conform` has not converted it, the provider may have. */
export function asProviderKeeps(value: Value, schema: AttributeSchema | undefined): Value {
  return schema && (schema.type === "dynamic" || typeOfAttribute(schema) !== ANY) ? value : loosely(value, true);
}

/** An attribute that only the provider knows. */
export function unknownOf(schema: AttributeSchema | undefined): Value {
  return schema ? markIf(isSecret(schema), unknownValue(typeOfAttribute(schema))) : UNKNOWN;
}
