import { giveUp } from "../evaluation/call.js";
import type { FunctionTable } from "../evaluation/scope.js";
import { ANY } from "../values/type.js";
import type { FileAccess } from "./files.js";

export type { FileAccess, Refusal } from "./files.js";

/** The functions of an engine. */
export function standardFunctions(_options: { engine: "terraform" | "opentofu"; files?: FileAccess }): FunctionTable {
  const call = () => giveUp("tftree does not have this function");
  return { get: () => ({ parameters: [], rest: ANY, returns: ANY, nullableFrom: 0, call }), keys: () => [] };
}
