// Many roots at once. A `Workspace` searches its folders and sorts them into roots and library modules (search/), and
// answers on demand: which roots come first (order/) and which a change reaches (affected/). Both of those need all that
// a value may be, which is what guesses/ computes. edits/ tries a change on every root before it is written.

export { changedFiles, changeSince, type GitChange } from "../load/repository/change.js";
export type { Affected, AffectedOptions, AffectedRoot } from "./affected/index.js";
export type { ChainStep } from "./affected/inputs.js";
export type { ReachingChange } from "./affected/trace.js";
export type { Progress } from "./call-graph.js";

export { applyChanges, type EditPlan, type FileChange } from "./edits/apply.js";
export { formatFix } from "./edits/diff.js";
export type { EditRefusal } from "./edits/refusal.js";
export type { RootDependencies, RootOrder } from "./order/root-order.js";
export { type Difference, type RootChanges, requirementChanges } from "./requirement-changes.js";
export type { WorkspaceRoot } from "./search/survey.js";
export type { VariableUse } from "./variable-uses.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
