export * from "./affected/index.js";
export type { Progress } from "./call-graph.js";
export { changedFiles } from "./changed-files.js";
export type { WorkspaceRoot } from "./survey.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
