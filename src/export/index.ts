// Other tools' formats, written as those tools write them: `show -json` of a plan (`plan/`), terraform-config-inspect
// and hcl2json. They are put together as JSON text (json-text.ts), with the secrets in the files masked (secrets.ts).

export { type ConvertedModule, exportHcl2json, type Hcl2jsonExport } from "./hcl2json.js";
export { exportInspect } from "./inspect.js";
export type * as InspectFormat from "./inspect-types.js";
export { type ExportOptions, exportConfiguration, writeConfiguration } from "./plan/configuration.js";
export { exportPlan, writePlan } from "./plan/plan.js";
export type * as PlanFormat from "./plan/types.js";
