export { type ConvertedModule, exportHcl2json, type Hcl2jsonExport } from "./hcl2json.js";
export { exportInspect } from "./inspect.js";
export type { InspectedModule } from "./inspect-types.js";
export { exportPlan, type PlanOptions, writePlan } from "./plan/plan.js";
export type {
  PlanConfiguration,
  PlanExpression,
  PlanExpressions,
  PlanModule,
  PlanResource,
} from "./plan/types.js";
