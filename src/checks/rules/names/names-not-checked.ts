import { builtInRule } from "../../rule.js";
import { MAX_DOUBTFUL_NAMES } from "./survey.js";
import { surveyedIn } from "./surveyed.js";

/** Says where the other rules for names stopped at their limit. */
export const namesNotChecked = builtInRule("names-not-checked", {
  root(root, report) {
    const detail = `tftree looks into up to ${MAX_DOUBTFUL_NAMES} wrong or circular names in one module, and stopped here.`;
    for (const { stoppedAt } of surveyedIn(root)) if (stoppedAt) report(stoppedAt, detail);
  },
});
