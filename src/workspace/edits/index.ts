// How a change is written. Rules and upgrades propose edits. A `Transaction` refuses those to files that must not change,
// tries the rest in memory on every root that reads them, and has the `Judge` drop those that make one worse. What is
// left is an `EditPlan`, which `applyChanges` writes whole or not at all.
export { applyChanges, type EditPlan, type FileChange } from "./apply.js";
export { formatFix } from "./diff.js";
export type { EditRefusal } from "./refusal.js";
