import { changesToJson, changesToText, formatRequirementChanges } from "../reports/providers-changes.js";
import { sortedBy } from "../util/order.js";
import { requirementChanges, unchangedRoot } from "../workspace/requirement-changes.js";
import type { ExitStatus, Invocation } from "./command.js";
import { stderr, stdout } from "./output.js";
import { selectRoots } from "./roots.js";
import { changeToCompare, getModulesOf, pairsToCompare } from "./since.js";

/** `providers --since` */
export async function printChanges(ref: string, invocation: Invocation): Promise<ExitStatus> {
  const roots = await selectRoots(invocation);
  const { loader, verdict } = roots;
  const change = changeToCompare(ref, roots.workspace.directories, verdict, "So nothing is compared.");
  if (!change) return verdict.status;
  const pairs = pairsToCompare(invocation, roots, change, "code");
  await getModulesOf(
    invocation,
    roots,
    pairs.flatMap(({ before, after }) => [after, before]),
  );
  const reached = new Set(pairs.map(({ directory }) => directory));
  const compared = [...requirementChanges(reached, change, { loader })];
  const others = roots.unloaded.filter(({ directory }) => !reached.has(directory)).map(unchangedRoot);
  const changes = others.length > 0 ? sortedBy([...compared, ...others], ({ directory }) => directory) : compared;
  for (const root of changes) verdict.note(root);
  const format = invocation.value("format") ?? (invocation.has("json") ? "json" : "text");
  if (format === "json") {
    for (const root of changes) stdout.json(changesToJson(root));
    return verdict.status;
  }
  stdout.write(
    format === "markdown" ? formatRequirementChanges(changes, ref, format) : changesToText(changes, ref, stdout),
  );
  const diagnostics = changes.flatMap((root) => root.diagnostics);
  if (diagnostics.length > 0) stderr.write("\n");
  stderr.diagnostics(diagnostics);
  return verdict.status;
}
