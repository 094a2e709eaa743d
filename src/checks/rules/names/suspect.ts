import type { Site } from "../../../config/walk/sites.js";
import type { Code } from "../../../diagnostics/codes/index.js";
import type { Range } from "../../../diagnostics/source.js";

/** A mistake in a name. Whether it is an error depends on whether the engine comes to it. */
export interface Suspect {
  readonly code: Code;
  readonly site: Site;
  /** The variable or call that it starts at decides which conditions lie around it. */
  readonly range: Range;
  readonly detail: string;
  /** A sentence that offers a near name, or "". It is slow, and so is asked for only where it is shown. */
  readonly suggest?: () => string;
  /**
   * When the engine meets it:
   * - `validating`: before it evaluates the argument, so neither `try` nor a condition hides it
   * - `planning`: likewise, but only for an instance of the block
   * - `evaluating`: only if it evaluates this very part of the expression
   */
  readonly metWhile: "validating" | "planning" | "evaluating";
}
