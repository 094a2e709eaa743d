export { type LockEntry, type LockFile, parseLockFile } from "../load/lock-file.js";
export { loadState, parseState, type State } from "../load/state.js";
export { type ConstraintLine, type Explanation, explain, findProviders } from "../requirements/explain.js";
export { stateRequirements } from "../requirements/requirements.js";
export { type Blocker, type RootAnswer, type WhyAnswer, type WhyQuestion, why } from "../requirements/why.js";
export { Checker, type CheckOptions, type CheckResult, check } from "./checker.js";
export * from "./fix/index.js";
export type { RootContext } from "./root-context.js";
export type { Rule, RuleReport } from "./rule.js";
