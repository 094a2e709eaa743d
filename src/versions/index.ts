export { Constraints } from "./constraints.js";
export type { Dialect, Version } from "./version.js";
export type { Bound, VersionSet } from "./version-set.js";
