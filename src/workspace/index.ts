export type { Affected } from "./affected/affected.js";
export type { AffectedRoot, ChainStep } from "./affected/impact.js";
export type { WorkspaceRoot } from "./call-graph.js";
export { changedFiles } from "./changed-files.js";
export { Workspace, type WorkspaceOptions } from "./workspace.js";
