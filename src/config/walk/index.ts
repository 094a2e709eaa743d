export type { ModulePart, PartModels } from "./parts.js";
export type { ArgumentRole } from "./places.js";
export { expressionsAt, type Site } from "./sites.js";
export { type Visitor, walkModule } from "./walk-module.js";
