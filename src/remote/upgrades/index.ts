// Moves roots to a version of a provider. Each root is first planned alone (root-plan.ts): its constraints are its
// `Demand`s, and for each remote module that rules the version out, `Candidates` tries newer releases, oldest first.
// upgrade.ts then joins the roots' edits and lock files in one `Transaction`, and drops the roots that it refuses.
// suggest.ts stops after the first step, and outdated.ts only lists releases.
export type { InterfaceChange } from "./interface.js";
export type { ModuleSuggestion, SuggestedEdit } from "./module-moves.js";
export { findOutdated, type Hold, type ModuleVersions, type OutdatedRoot, type Versions } from "./outdated.js";
export { type Suggestion, suggestUpgrades } from "./suggest.js";
export type { RootUpgrade, UpgradeObstacle, UpgradeOptions, UpgradePlan } from "./types.js";
export { applyUpgrade, planUpgrade } from "./upgrade.js";
