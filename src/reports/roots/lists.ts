// The lists of `roots` and `affected`.

import { rangeToJson } from "../../diagnostics/source.js";
import { type Deployment, namesOf, selectedDeployments } from "../../load/deployments/index.js";
import { compareText } from "../../util/collections.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { plural, someOf } from "../../util/wording.js";
import type { Affected, AffectedRoot } from "../../workspace/affected/index.js";
import type { RootDependencies } from "../../workspace/order/root-order.js";
import type { WorkspaceRoot } from "../../workspace/search/survey.js";
import type { Workspace } from "../../workspace/workspace.js";
import { engineToJson, evidenceToJson, reportToJson } from "../json/common.js";
import type { AffectedJson, DeploymentsJson, RootsJson } from "../json/types.js";
import { endOf, linesOf, paragraphs, pathText } from "../text/layout.js";
import { printable, type Style } from "../text/terminal.js";

/** A reason is left out if less room than this is left for it. */
const MIN_REASON_WIDTH = 16;

function deploymentsToJson(directory: string, deployments: readonly Deployment[]): DeploymentsJson {
  const plans = deployments.map(({ name, workspace, inputs }) => ({
    deployment: name ?? null,
    workspace: workspace ?? null,
    var_files: inputs.map(({ file }) => displayPath(file, directory)),
    inputs: inputs.map(({ file, isCertain, evidence }) => ({
      file: displayPath(file),
      certain: isCertain,
      evidence: evidenceToJson(evidence),
    })),
  }));
  return { deployments: namesOf(deployments), plans };
}

function sortedPaths(roots: RootDependencies["after"]): string[] {
  return roots.map(({ directory }) => displayPath(directory)).sort(compareText);
}

export function workspaceRootToJson(
  root: WorkspaceRoot,
  { after, complete, diagnostics }: RootDependencies,
): RootsJson {
  const own = {
    root: displayPath(root.directory),
    reason: root.reason,
    kind: root.kind,
    ...engineToJson(root),
    workspaces: root.workspaces,
    ...deploymentsToJson(root.directory, selectedDeployments(root)),
    after: sortedPaths(after),
    complete,
  };
  return reportToJson(own, diagnostics);
}

export function affectedToJson(root: AffectedRoot, dependencies?: RootDependencies): AffectedJson {
  const { directory, changes, follows, diagnostics } = root;
  const own = {
    root: displayPath(directory),
    reason: changes.length > 0 ? "changed" : follows ? "dependent" : diagnostics[0]?.code,
    library: root.isLibrary,
    deleted: false,
    ...deploymentsToJson(directory, root.plans),
    deleted_deployments: root.deletedDeployments,
    after: sortedPaths(dependencies?.after ?? []),
    after_complete: dependencies?.complete ?? true,
    follows: follows ? displayPath(follows.directory) : null,
    changes: changes.map(({ file, chain }) => ({
      file: displayPath(file),
      chain: chain.map(({ path, relation, range }) => ({
        path: displayPath(path),
        relation,
        range: range && rangeToJson(range),
      })),
    })),
  };
  return reportToJson(own, diagnostics);
}

/** The line of `affected --json` for a root that the change has deleted. */
export function deletedToJson(directory: string): AffectedJson {
  const nothing = { changes: [], deployments: [], plans: [], deletedDeployments: [], diagnostics: [] };
  const row = affectedToJson({ directory, isLibrary: false, ...nothing });
  return { ...row, reason: "deleted", deleted: true };
}

/** One path a line, for programs. */
export function formatPaths(roots: readonly { readonly directory: string }[]): string {
  return paragraphs(roots.map(({ directory }) => pathText(directory)));
}

/** What a person wants to know after a long list of roots, or after an empty one. */
export function summarizeRoots(workspace: Workspace): string {
  const roots = workspace.roots();
  const guessed = roots.filter(({ reason }) => reason === "not-called" || reason === "lock-file").length;
  const libraries = workspace.libraries().length;
  const lines = linesOf(
    roots.length > 0 && "",
    `${plural(roots.length, "root")}, and ${plural(libraries, "library module")} not listed.`,
    guessed > 0 && `Only because nothing calls them: ${plural(guessed, "root")}. --json gives the reason for each.`,
    (guessed > 0 || (roots.length === 0 && libraries > 0)) &&
      'To correct this, use "modules" and "roots" in .tftree.hcl.',
  );
  return paragraphs(lines);
}

function describeReason({ directory, changes, follows }: AffectedRoot): string {
  if (follows) return `comes after ${displayPath(follows.directory)}`;
  const [first] = changes;
  if (!first) return "cannot be ruled out";
  const name = isWithin(first.file, directory) ? `./${displayPath(first.file, directory)}` : displayPath(first.file);
  return changes.length > 1 ? `${name} and ${changes.length - 1} more` : name;
}

/** Each root with its reason beside it, for a terminal of this width. */
export function formatAffected(roots: readonly AffectedRoot[], columns: number, style: Style): string {
  const names = roots.map(({ directory, deployments }) =>
    printable(displayPath(directory) + (deployments.length > 0 ? ` (${someOf(deployments, String, 4)})` : "")),
  );
  const longest = names.reduce((most, { length }) => Math.max(most, length), 0);
  const lines = roots.map((root, index) => {
    const name = names[index] ?? "";
    const padded = name.padEnd(Math.min(longest, Math.floor(columns * 0.6)));
    const room = columns - padded.length - 2;
    if (room < MIN_REASON_WIDTH) return name;
    const reason = printable(describeReason(root));
    return `${padded}  ${style.dim(endOf(reason, room))}`;
  });
  return paragraphs(lines);
}

/** The roots that no change is known to reach. */
export function doubtfulRoots(roots: readonly AffectedRoot[]): AffectedRoot[] {
  return roots.filter((root) => root.diagnostics.length > 0 && root.changes.length === 0);
}

/** What the list comes to, and what to do next. */
export function summarizeAffected(
  { roots, deleted, complete }: Affected,
  rootCount: number,
  changeCount: number,
): string {
  const planned = roots.filter(({ isLibrary }) => !isLibrary).length;
  const doubtful = doubtfulRoots(roots).length;
  const lines = [
    `To plan after ${plural(changeCount, "changed path")}: ${planned || "none"} of ${plural(rootCount, "root")}.`,
    roots.length > planned && `Also reached: ${plural(roots.length - planned, "library module")}.`,
    doubtful > 0 && `Listed only because tftree cannot rule them out: ${doubtful}.`,
    deleted.length > 0 &&
      `Deleted: ${plural(deleted.length, "root")}. See to what ${deleted.length > 1 ? "they" : "it"} deployed.`,
    !complete && "This list may be incomplete: see the warnings above.",
    roots.length > 0 && "--json gives the way from each change to each root.",
  ];
  return `${roots.length > 0 ? "\n" : ""}${lines.filter(Boolean).join("\n")}\n`;
}
