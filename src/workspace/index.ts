export type { WorkspaceRoot } from "./call-graph.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
