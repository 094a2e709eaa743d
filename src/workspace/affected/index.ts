export { changedFiles, changeSince, type GitChange } from "../../load/repository/change.js";
export type { Affected, AffectedOptions, AffectedRoot } from "./affected.js";
export type { ChainStep } from "./inputs.js";
export type { ReachingChange } from "./trace.js";
