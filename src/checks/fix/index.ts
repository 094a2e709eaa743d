export { formatChange as formatFix } from "../../workspace/edits/diff.js";
export { applyFix } from "./apply.js";
export { type Fix, type FixOptions, type FixPlan, planFixes, reviewFixes } from "./plan.js";
