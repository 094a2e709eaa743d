export { parseExpression } from "./parse.js";
export { parseBody } from "./parse-body.js";
export { callsIn, type Reference, referencesIn } from "./references.js";
export { readBody, type Schema } from "./schema.js";
export type { Attribute, Block, Body, Expression } from "./syntax.js";
export { walkExpression } from "./walk.js";
