import { compareText } from "../util/order.js";
import { displayPath, isWithin } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import type { Affected, AffectedRoot } from "../workspace/index.js";
import type { RootDependencies } from "../workspace/order/root-order.js";
import { diagnosticToJson, rangeToJson } from "./diagnostics-json.js";
import { deploymentsToJson, FORMAT_VERSION } from "./root-json.js";
import { printable, type Style } from "./terminal.js";

/** A reason is left out if less room than this is left for it. */
const MIN_REASON_WIDTH = 16;

function reasonOf({ changes, follows, diagnostics }: AffectedRoot): string | undefined {
  return changes.length > 0 ? "changed" : follows ? "dependent" : diagnostics[0]?.code;
}

/** One root's line of `affected --json`. */
export function affectedToJson(root: AffectedRoot, dependencies?: RootDependencies): object {
  const { after = [], complete = true } = dependencies ?? {};
  return {
    format_version: FORMAT_VERSION,
    root: displayPath(root.directory),
    reason: reasonOf(root),
    library: root.isLibrary,
    deleted: false,
    ...deploymentsToJson(root.directory, root.plans),
    deleted_deployments: root.deletedDeployments,
    after: after.map(({ directory }) => displayPath(directory)).sort(compareText),
    after_complete: complete,
    follows: root.follows ? displayPath(root.follows.directory) : null,
    changes: root.changes.map(({ file, chain }) => ({
      file: displayPath(file),
      chain: chain.map(({ path, relation, range }) => ({
        path: displayPath(path),
        relation,
        range: range && rangeToJson(range),
      })),
    })),
    diagnostics: root.diagnostics.map(diagnosticToJson),
  };
}

/** The line of `affected --json` for a root that the change has deleted. */
export function deletedToJson(directory: string): object {
  const nothing = { changes: [], deployments: [], plans: [], deletedDeployments: [], diagnostics: [] };
  const row = affectedToJson({ directory, isLibrary: false, ...nothing });
  return { ...row, reason: "deleted", deleted: true };
}

/** One path a line, for programs. */
export function formatAffectedPaths(roots: readonly AffectedRoot[]): string {
  return roots.map(({ directory }) => `${printable(displayPath(directory))}\n`).join("");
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
    printable(displayPath(directory) + (deployments.length > 0 ? ` (${someOf(deployments, (name) => name, 4)})` : "")),
  );
  const longest = names.reduce((most, { length }) => Math.max(most, length), 0);
  const lines = roots.map((root, index) => {
    const name = names[index] ?? "";
    const padded = name.padEnd(Math.min(longest, Math.floor(columns * 0.6)));
    const room = columns - padded.length - 2;
    if (room < MIN_REASON_WIDTH) return name;
    const reason = printable(describeReason(root));
    return `${padded}  ${style.dim(reason.length > room ? `…${reason.slice(1 - room)}` : reason)}`;
  });
  return lines.map((line) => `${line}\n`).join("");
}

/** The roots that no change is known to reach. */
export function doubtfulRoots(roots: readonly AffectedRoot[]): AffectedRoot[] {
  return roots.filter((root) => root.diagnostics.length > 0 && root.changes.length === 0);
}

/** What follows from the warnings about those. */
export function formatDoubts(doubtful: readonly AffectedRoot[]): string {
  const names = someOf(doubtful, ({ directory }) => printable(displayPath(directory)));
  return `Until that is mended, every change lists ${names}.\n`;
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
