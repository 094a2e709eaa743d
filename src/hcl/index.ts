export { commentsOf } from "./comments.js";
export { type NodeAt, nodeAt } from "./node-at.js";
export { parseExpression, parseTemplate } from "./parse.js";
export { parseBody } from "./parse-body.js";
export { callsIn, type Reference, referencesIn, type Step } from "./references.js";
export { type Content, readBody, type Schema } from "./schema.js";
export type * from "./syntax.js";
export { type Binding, type ExpressionVisitor, findBinding, walkExpression } from "./walk.js";
