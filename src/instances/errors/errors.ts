import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import type { RootInputs } from "../../config/scope/variables.js";
import { type Diagnostic, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { Peeks } from "../../hcl/native/peeks.js";
import { planErrors } from "./plan.js";
import type { SearchOptions } from "./scope.js";
import { validationErrors } from "./validation.js";

/** What the search for errors may take for granted about the plans that will be made of a root. */
export interface Assumptions {
  readonly inputs: RootInputs;
  readonly options: SearchOptions;
  /** True to leave out the plan, and find only what holds whatever the inputs. */
  readonly onlyValidation?: boolean | undefined;
}

function placeOf(range: Range | undefined): string {
  return `${range?.source.filename}:${range?.start}`;
}

/**
 * The errors in values that the engine would certainly meet, each place once, and none where loading has found one.
 * A module is validated only if `isNew` says so, since many roots may share it.
 */
export function valueErrors(
  config: Config,
  { inputs, options, onlyValidation }: Assumptions,
  ofLoading: readonly Diagnostic[],
  isNew: (module: Module) => boolean,
): Diagnostic[] {
  const found: Diagnostic[] = [];
  const keep = reportTo(found);
  const taken = new Set(ofLoading.filter(({ severity }) => severity === "error").map(({ range }) => placeOf(range)));
  const seen = new Set<string>();
  const report: Report = (code, range, detail, related) => {
    if (range) options.onMet?.(range);
    const place = placeOf(range);
    // A value may break several rules of its variable.
    const identity = `${place} ${code} ${related?.[0]?.range.start}`;
    if (code === "unevaluated-function" || taken.has(place) || seen.has(identity)) return;
    seen.add(identity);
    // A limit of tftree's own is no fault of the configuration.
    const isLimit = code === "evaluation-limit" || code === "too-many-instances";
    keep(isLimit ? "values-not-checked" : code, range, detail, related);
  };
  const shared = { ...options, schemas: undefined, peeks: options.peeks ?? new Peeks() };
  for (const node of config) {
    if (node.status === "loaded" && isNew(node.module)) validationErrors(node, inputs, shared, report);
  }
  if (!onlyValidation) planErrors(config, inputs, shared, report);
  return found;
}
