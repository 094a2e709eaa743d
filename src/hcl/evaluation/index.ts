export { standardFunctions } from "../functions/index.js";
export { createBudget } from "../values/budget.js";
export { convert } from "../values/convert.js";
export { formatType, type Type } from "../values/type.js";
export { fromPlain, isSensitive, toJsonText, toPlain, type Value } from "../values/value.js";
export { evaluate, type Scope } from "./evaluate.js";
export { readTypeConstraint } from "./type-constraint.js";
