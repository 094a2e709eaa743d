export * from "./affected/index.js";
export type { Progress } from "./call-graph.js";
// How a change is written. Rules and upgrades propose edits. A `Transaction` refuses those to files that must not change,
// tries the rest in memory on every root that reads them, and has the `Judge` drop those that make one worse. What is
// left is an `EditPlan`, which `applyChanges` writes whole or not at all.
export { applyChanges, type EditPlan, type FileChange } from "./edits/apply.js";
export { formatFix } from "./edits/diff.js";
export type { EditRefusal } from "./edits/refusal.js";
export type { RootDependencies, RootOrder } from "./order/root-order.js";
export { type Difference, type RootChanges, requirementChanges } from "./requirement-changes.js";
export type { WorkspaceRoot } from "./survey.js";
export type { VariableUse } from "./variable-uses.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
