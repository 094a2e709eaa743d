import { UNKNOWN, type Value } from "../../../hcl/values/value.js";

/** A value, and why it is unknown. */
export interface Outcome {
  readonly value: Value;
  /**
   * - `error`: an error has been reported
   * - `gap`: a function that tftree does not evaluate has been reported
   * - `input`: a root variable's value cannot be known here, which matters only if loading needs it
   */
  readonly trouble?: "error" | "gap" | "input" | undefined;
}

export const FAILED: Outcome = { value: UNKNOWN, trouble: "error" };

/** Something that exists only later, during a plan. */
export const NOT_YET_KNOWN: Outcome = { value: UNKNOWN };
