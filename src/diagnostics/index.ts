export type { Code, Severity } from "./codes/index.js";
export { type Diagnostic, type Related, type Report, reportTo } from "./diagnostic.js";
export {
  type EditorPosition,
  type Piece,
  type Position,
  type Range,
  Source,
  type SourceOptions,
  textOf,
  writtenRange,
} from "./source.js";
