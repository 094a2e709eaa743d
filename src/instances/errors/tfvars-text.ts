import { withoutRepeats } from "../../config/scope/tree.js";
import { isFromTfvars, type RootInputs, withoutQuotedText } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { mapValues } from "../../hcl/values/type.js";
import { UNKNOWN } from "../../hcl/values/value.js";

type Problem = Parameters<Report>;

/**
 * Runs a search for problems so that no message quotes a tfvars file, whatever functions its text went through.
 * A message is kept whole only if the search also finds it without those files.
 */
export function withoutTfvarsText(
  inputs: RootInputs,
  report: Report,
  search: (inputs: RootInputs, report: Report) => void,
): void {
  const found: Problem[] = [];
  search(
    inputs,
    withoutRepeats((...problem) => found.push(problem)),
  );
  const { variables = new Map() } = inputs;
  const mayLeak = found.length > 0 && [...variables.values()].some(isFromTfvars);
  const harmless = new Set<string>();
  if (mayLeak) {
    const blinded = mapValues(variables, (input) => (isFromTfvars(input) ? { value: UNKNOWN, range: input } : input));
    search({ ...inputs, variables: blinded }, (_code, _range, detail) => harmless.add(detail));
  }
  for (const [code, range, detail, related] of found) {
    const isHarmless = !mayLeak || harmless.has(detail);
    report(code, range, isHarmless ? detail : withoutQuotedText(detail), related);
  }
}
