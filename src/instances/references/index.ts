export type { DependencyEdge } from "./dependencies.js";
export { type Declared, ReferenceGraph, type ResolvedReference } from "./graph.js";
