import { callArgumentRule } from "../call-arguments.js";

/** A call must set each variable that has no default. */
export const missingModuleArgument = callArgumentRule("missing-module-argument");
