export { applyFix, formatFix } from "./apply.js";
export { type Fix, type FixOptions, type FixPlan, planFixes, reviewFixes } from "./plan.js";
