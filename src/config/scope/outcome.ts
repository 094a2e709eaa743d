import { UNKNOWN, type Value } from "../../hcl/values/value.js";

/** A value, and what has already been said about it: an error, or a gap in what tftree can evaluate. */
export interface Outcome {
  readonly value: Value;
  readonly trouble?: "error" | "gap" | undefined;
}

export const FAILED: Outcome = { value: UNKNOWN, trouble: "error" };

/** Something that exists only later, during a plan. */
export const NOT_YET_KNOWN: Outcome = { value: UNKNOWN };
