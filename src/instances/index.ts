// A plan with no provider and no state. `Instances` expands a tree on demand, through the scopes of config/scope/plan/.
// errors/ finds what the engine would refuse in it, changes/ compares two of them, and references/ is the graph of what
// refers to what, which needs no values.

export { BlockInstance, type PathKey } from "./block-instance.js";
export {
  compareInstances,
  type InstanceChanges,
  type ResourceChange,
  type SuggestedMove,
  type UnlistedChange,
} from "./changes/index.js";
export { type InstanceOptions, Instances, instancesOf, type ResourceFilter, type Unexpanded } from "./instances.js";
export { ModuleInstance } from "./module-instance.js";
export type { DependencyEdge } from "./references/dependencies.js";
export { type Declared, ReferenceGraph, type ResolvedReference } from "./references/graph.js";
export { ProviderInstance, ResourceInstance, type ResourceInstanceJson } from "./resource-instance.js";
