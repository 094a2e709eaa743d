// `providers --since` and `resources --since`. They are apart from their commands so that they load only when used.

import { deploymentChanges, joinMovedRoots, planPairs } from "../../checks/resource-changes.js";
import { byDirectory } from "../../checks/since.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { ListingFilter } from "../../instances/listing.js";
import type { Root } from "../../load/root.js";
import { changesToJson, changesToText, formatRequirementChanges } from "../../reports/requirements/changes.js";
import { ResourceChangesReport, resourceChangesToJson } from "../../reports/resources/changes.js";
import { sortedBy } from "../../util/collections.js";
import { requirementChanges, unchangedRoot } from "../../workspace/requirement-changes.js";
import { type RootPair, reachedRoots } from "../../workspace/since.js";
import { stdout } from "../output.js";
import type { Run } from "../run.js";
import { printReport } from "../steps/print.js";
import { selectRoots } from "../steps/roots.js";
import { schemasFor } from "../steps/schemas.js";
import { changeToCompare, getModulesOf, pairsToCompare } from "../steps/since.js";

function bothSides(pairs: readonly RootPair[]): (Root | undefined)[] {
  return pairs.flatMap(({ before, after }) => [after, before]);
}

export async function printRequirementChanges(run: Run, ref: string): Promise<void> {
  const roots = await selectRoots(run, "every-module");
  const change = changeToCompare(run, ref, roots.workspace.directories);
  if (!change) return;
  const pairs = pairsToCompare(roots, change, "code");
  await getModulesOf(roots, bothSides(pairs));
  const reached = new Set(pairs.map(({ directory }) => directory));
  const compared = [...requirementChanges(reached, change, { loader: roots.loader })];
  const others = roots.unloaded.filter(({ directory }) => !reached.has(directory)).map(unchangedRoot);
  const changes = others.length > 0 ? sortedBy([...compared, ...others], ({ directory }) => directory) : compared;
  for (const root of changes) run.note(root);
  const { format } = run;
  if (format === "json") for (const root of changes) stdout.json(changesToJson(root));
  else {
    const text =
      format === "markdown" ? formatRequirementChanges(changes, ref, format) : changesToText(changes, ref, stdout);
    printReport(
      text,
      changes.flatMap((root) => root.diagnostics),
    );
  }
}

export async function printResourceChanges(run: Run, ref: string, filter: ListingFilter): Promise<void> {
  const roots = await selectRoots(run, "roots");
  const change = changeToCompare(run, ref, roots.workspace.directories);
  if (!change) return;
  let pairs = pairsToCompare(roots, change, "plans");
  if (!run.has("recursive") && pairs.some(({ deployments }) => deployments.length > 1)) {
    // A root that is named always gets an answer, but for only those deployments that the change reaches, if any.
    const reached = byDirectory(reachedRoots(roots.workspace, change, roots.directories).pairs);
    pairs = pairs.map((pair) => reached.get(pair.directory) ?? pair);
  }
  await getModulesOf(roots, bothSides(pairs));

  const { format } = run;
  const report = new ResourceChangesReport(ref, format === "markdown" ? format : "text", run.has("values"));
  const diagnostics: Diagnostic[] = [];
  for (const pair of joinMovedRoots(pairs)) {
    for (const plans of planPairs(pair)) {
      const plan = plans.after ?? plans.before;
      const schemas = plan && (await schemasFor(run, plan));
      const found = deploymentChanges(plans, change, { schemas, filter });
      run.note(found);
      if (format === "json") stdout.json(resourceChangesToJson(found));
      else {
        report.add(found);
        diagnostics.push(...found.diagnostics);
      }
    }
  }
  if (format !== "json") printReport(report.write(run.search.complete, stdout), diagnostics);
}
