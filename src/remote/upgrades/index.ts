export { applyChanges as applyUpgrade } from "../../workspace/edits/apply.js";
export type { InterfaceChange } from "./interface.js";
export type { ModuleSuggestion, SuggestedEdit } from "./module-moves.js";
export { findOutdated, type Hold, type ModuleVersions, type OutdatedRoot, type Versions } from "./outdated.js";
export { type Suggestion, suggestUpgrades } from "./suggest.js";
export type { RootUpgrade, UpgradeObstacle, UpgradeOptions, UpgradePlan } from "./types.js";
export { planUpgrade } from "./upgrade.js";
