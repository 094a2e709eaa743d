export { changeSince, type GitChange } from "../../load/git-change.js";
export type { Affected, AffectedOptions, AffectedRoot } from "./affected.js";
export type { ChainStep } from "./inputs.js";
export type { ReachingChange } from "./trace.js";
