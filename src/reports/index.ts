export { formatRange } from "../diagnostics/source.js";
export { type CheckFormat, formatCheck } from "./check.js";
export { formatDiagnostic } from "./diagnostics-text.js";
export { formatFloor } from "./floor.js";
export { type DrawnGraph, drawGraph } from "./graph/draw-graph.js";
export { buildGraph, type Graph, type GraphOptions } from "./graph/graph.js";
export { formatDiagnostics } from "./grouped-diagnostics.js";
export { formatRequirementChanges } from "./providers-changes.js";
