export { type ConvertedModule, exportHcl2json, type Hcl2jsonExport } from "./hcl2json.js";
export { exportInspect } from "./inspect.js";
export type * as InspectFormat from "./inspect-types.js";
export { type ExportOptions, exportConfiguration, writeConfiguration } from "./plan/configuration.js";
export { exportPlan, writePlan } from "./plan/plan.js";
export type * as PlanFormat from "./plan/types.js";
