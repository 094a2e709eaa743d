export { type ConvertedModule, exportHcl2json } from "./export/hcl2json.js";
export { exportInspect } from "./export/inspect.js";
export type { InspectedModule } from "./export/inspect-types.js";
export { exportPlan, type PlanOptions, writePlan } from "./export/plan/plan.js";
export type {
  PlanConfiguration,
  PlanExpression,
  PlanExpressions,
  PlanModule,
  PlanResource,
} from "./export/plan/types.js";
export { type DrawnGraph, drawGraph } from "./graph/draw-graph.js";
export { buildGraph, type Graph, type GraphOptions } from "./graph/graph.js";
