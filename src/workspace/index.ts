export * from "./affected/index.js";
export type { Progress } from "./call-graph.js";
export type { RootDependencies, RootOrder } from "./order/root-order.js";
export { type Difference, type RootChanges, requirementChanges } from "./requirement-changes.js";
export type { WorkspaceRoot } from "./survey.js";
export type { VariableUse } from "./variable-uses.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
