export { applyChanges, type EditPlan, type FileChange } from "./apply.js";
export { formatChange as formatFix } from "./diff.js";
export type { EditRefusal } from "./refusal.js";
export type { EditScope } from "./transaction.js";
