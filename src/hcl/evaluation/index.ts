export type { FileAccess, Refusal } from "../functions/files.js";
export { type Budget, createBudget } from "../values/budget.js";
export { type Conversion, convert } from "../values/convert.js";
export { isKnown, isSensitive } from "../values/measure.js";
export { fromPlain, toJsonText, toPlain } from "../values/plain.js";
export type { CollectionType, ObjectType, TupleType, Type } from "../values/type.js";
export {
  type BoolValue,
  type Encoded,
  type KnownParts,
  type MappingValue,
  type Markable,
  type NullValue,
  type NumberValue,
  type SequenceValue,
  type StringValue,
  UNKNOWN,
  type UnknownValue,
  type Value,
} from "../values/value.js";
export { evaluateCertain as evaluate } from "./evaluate.js";
export type { CallSite, FunctionDefinition, FunctionTable, Scope } from "./scope.js";
export { formatType, readTypeConstraint } from "./type-constraint.js";
