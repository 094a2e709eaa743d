import { deploymentChanges, joinMovedRoots, planPairs } from "../checks/resource-changes.js";
import { byDirectory } from "../checks/since.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { ListingFilter } from "../instances/listing.js";
import { ResourceChangesReport, resourceChangesToJson } from "../reports/resource-changes.js";
import { reachedRoots } from "../workspace/since.js";
import type { ExitStatus, Invocation } from "./command.js";
import { schemasFor } from "./load-schemas.js";
import { stderr, stdout } from "./output.js";
import { selectRoots } from "./roots.js";
import { changeToCompare, getModulesOf, pairsToCompare } from "./since.js";

/** `resources --since` */
export async function printResourceChanges(
  ref: string,
  filter: ListingFilter,
  invocation: Invocation,
): Promise<ExitStatus> {
  const roots = await selectRoots(invocation, invocation.positionals, "roots");
  const { verdict } = roots;
  const change = changeToCompare(ref, roots.workspace.directories, verdict, "So nothing is compared.");
  if (!change) return verdict.status;
  let pairs = pairsToCompare(invocation, roots, change, "plans");
  if (!invocation.has("recursive") && pairs.some(({ deployments }) => deployments.length > 1)) {
    // A root that is named always gets an answer, but for only those deployments that the change reaches, if any.
    const reached = byDirectory(reachedRoots(roots.workspace, change, roots.directories).pairs);
    pairs = pairs.map((pair) => reached.get(pair.directory) ?? pair);
  }
  await getModulesOf(
    invocation,
    roots,
    pairs.flatMap(({ before, after }) => [after, before]),
  );

  const format = invocation.value("format") ?? (invocation.has("json") ? "json" : "text");
  const report = new ResourceChangesReport(ref, format === "markdown" ? format : "text", invocation.has("values"));
  const diagnostics: Diagnostic[] = [];
  for (const pair of joinMovedRoots(pairs)) {
    for (const plans of planPairs(pair)) {
      const plan = plans.after ?? plans.before;
      const schemas = plan && (await schemasFor(invocation, plan.loader, plan));
      const found = deploymentChanges(plans, change, { schemas, filter });
      verdict.note(found);
      if (format === "json") stdout.json(resourceChangesToJson(found));
      else {
        report.add(found);
        diagnostics.push(...found.diagnostics);
      }
    }
  }
  if (format === "json") return verdict.status;
  stdout.write(report.write(verdict.search.complete, stdout));
  if (diagnostics.length > 0) stderr.write("\n");
  stderr.diagnostics(tidyDiagnostics(diagnostics));
  return verdict.status;
}
