export { applyFix, type Fix, type FixOptions, type FixPlan, planFixes, reviewFixes } from "./plan.js";
