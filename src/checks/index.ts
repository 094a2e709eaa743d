// `check` loads roots and gives each to a `Checker`, which keeps findings and no trees. For one root, `RootCheck` runs the
// rules of rules/ and users' rules, and severities.ts says which findings count. since.ts checks both sides of a change
// and keeps the new findings. fix/ hands the edits that rules offer to a transaction.

export type { LockEntry, LockFile } from "../load/lock/lock-file.js";
export { loadState, parseState, type State } from "../load/state/state.js";
export { type ConstraintLine, type Explanation, explain, findProviders } from "../requirements/explain.js";
export { stateRequirements } from "../requirements/requirements.js";
export {
  type Blocker,
  type RootAnswer,
  type WhyAnswer,
  type WhyQuestion,
  type WhyRoot,
  why,
} from "../workspace/why.js";
export { type CheckRunOptions, check } from "./check.js";
export { Checker, type CheckOptions, type CheckResult, type FindingEdits } from "./checker.js";
export { applyFix, type Fix, type FixOptions, type FixPlan, planFixes, reviewFixes } from "./fix/plan.js";
export { type FeatureNeed, type LanguageFloor, languageFloor, type OtherEngineFloor } from "./language-floor.js";
export { type DeploymentChanges, resourceChanges } from "./resource-changes.js";
export type { RootContext } from "./root-context.js";
export type { FindingExtras, Rule, RuleReport } from "./rule.js";
