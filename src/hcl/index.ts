// The language, with nothing of Terraform's blocks. native/ and json/ parse to the one syntax tree of syntax.ts.
// evaluation/ computes values/ from it with functions/, trace/ goes back from a value to where it is written, and edits/
// changes a file's text and keeps every other byte.

export { commentsOf } from "./comments.js";
export { applyEdits } from "./edits/apply.js";
export type { EditTarget } from "./edits/container.js";
export { type Edit, replaceText } from "./edits/edit.js";
export type { Placement } from "./edits/insert.js";
export { type NewBlock, stringLiteral } from "./edits/new-text.js";
export { addBlock, removeAttribute, setAttribute } from "./edits/write.js";
export { evaluateCertain as evaluate } from "./evaluation/evaluate.js";
export type { CallSite, FunctionDefinition, FunctionTable, Scope } from "./evaluation/scope.js";
export { formatType, readTypeConstraint } from "./evaluation/type-constraint.js";
export type { FileAccess, Refusal } from "./functions/files.js";
export { type NodeAt, nodeAt } from "./node-at.js";
export { parseExpression, parseTemplate } from "./parse.js";
export { parseBody } from "./parse-body.js";
export { callsIn, type Reference, referencesIn, type Step } from "./references.js";
export { type Content, readBody, type Schema } from "./schema.js";
export type {
  Attribute,
  BinaryExpression,
  BinaryOperator,
  Block,
  Body,
  CallExpression,
  ConditionalExpression,
  ErrorExpression,
  Expression,
  ForExpression,
  GetAttributeExpression,
  IndexExpression,
  JsonStringExpression,
  KeyExpression,
  LiteralExpression,
  NumberExpression,
  ObjectExpression,
  ObjectItem,
  ParenthesesExpression,
  SplatExpression,
  SplatItemExpression,
  StringExpression,
  TemplateExpression,
  TemplateForExpression,
  TemplateIfExpression,
  TupleExpression,
  UnaryExpression,
  VariableExpression,
} from "./syntax.js";
export { type Budget, createBudget } from "./values/budget.js";
export { type Conversion, convert } from "./values/convert.js";
export { isKnown, isSensitive } from "./values/measure.js";
export { fromPlain, toJsonText, toPlain } from "./values/plain.js";
export type { CollectionType, ObjectType, TupleType, Type } from "./values/type.js";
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
} from "./values/value.js";
export { type Binding, type ExpressionVisitor, findBinding, walkExpression } from "./walk.js";
