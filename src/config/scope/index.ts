export {
  type BuildOptions,
  buildConfig,
  type LoadedConfig,
  type ModuleAnswer,
  type ModuleRequest,
  type ModuleWalker,
} from "../build-config.js";
export { Config, type ConfigOrRoot, type ModuleStatus, type TestConfig } from "../config.js";
export { type FunctionOptions, standardFunctions } from "./functions.js";
