import { callArgumentRule } from "../call-arguments.js";

/** Each argument of a call must be a variable of its module. */
export const unknownModuleArgument = callArgumentRule("unknown-module-argument");
