export type { Code, Severity } from "./codes.js";
export { type Diagnostic, type DiagnosticDeployment, type Related, type Report, reportTo } from "./diagnostic.js";
export {
  type EditorPosition,
  type Position,
  type Range,
  type RangeJson,
  Source,
  type SourceOptions,
  textOf,
  writtenRange,
} from "./source.js";
