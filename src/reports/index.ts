// Reports turn the library's answers into text. They decide nothing and print nothing: `cli/` does the printing.
//
// - `text/` is what all text for people is made of: escaping, lines and tables, and the tally of many roots.
// - `json/` has the types of all the command's JSON, and the keys that all commands share.
// - Each other folder is one subject. Its files have a command's `…ToJson`, its `…ToText` for one root, and its
//   `…Summary` for many.
//
// Text from users' files goes through `printable` or `markdownCode` before it becomes part of a line.
export { formatRange } from "../diagnostics/source.js";
export { type CheckFormat, formatCheck } from "./findings/check.js";
export { formatDiagnostic } from "./findings/diagnostics.js";
export { buildGraph } from "./graph/build.js";
export { type DrawnGraph, drawGraph } from "./graph/formats.js";
export type * from "./graph/types.js";
export type * as CommandFormat from "./json/types.js";
export { formatRequirementChanges } from "./requirements/changes.js";
export { formatResourceChanges } from "./resources/changes.js";
export { type AtlantisFile, formatAtlantis } from "./roots/atlantis.js";
export type { Style } from "./text/terminal.js";
export { formatFloor } from "./why/floor.js";
