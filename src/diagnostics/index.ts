export type { Code, Severity } from "./codes/index.js";
export { type Diagnostic, type Related, type Report, reportTo } from "./diagnostic.js";
export { type Position, type Range, Source, textOf } from "./source.js";
