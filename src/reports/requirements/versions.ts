// For many roots: which of them have which version of each provider or remote module.

import { ENGINES, type EngineName } from "../../engines/engines.js";
import { moduleReleases } from "../../load/lock/root-versions.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { plural } from "../../util/wording.js";
import type { Constraints } from "../../versions/constraints.js";
import { VersionSet } from "../../versions/version-set.js";
import { lacksModules } from "../findings/diagnostics.js";
import { endOf, fitList, indent, linesOf, type Screen, section, table, widthOf } from "../text/layout.js";
import { commonest, type RootsSummary, rootCount, Tally } from "../text/tally.js";
import { displayWidth, printable, type Style } from "../text/terminal.js";
import type { RootWithState } from "./trees.js";

/** So that the summary of a large repository stays about one screen long. */
const MAX_SUMMARY_ROWS = 15;

/** A provider or a module, and the version that one root has of it. */
export interface VersionUse {
  readonly directory: string;
  readonly name: string;
  readonly version: string;
}

/** What a summary keeps of a root, so that its tree can be let go. */
export interface RootUses extends Pick<LoadedRoot, "directory" | "role" | "complete" | "diagnostics"> {
  readonly uses: readonly VersionUse[];
}

function rootUses(
  { directory, role, complete, diagnostics }: LoadedRoot,
  pairs: readonly [string, string][],
): RootUses {
  // A constraint's own commas would blur a list of them.
  const uses = pairs.map(([name, version]) => ({ directory, name, version: version.replace(/,\s*/g, " ") }));
  return { directory, role, complete, diagnostics, uses };
}

/** What constraints allow together, written with `~>` where that says the same. */
function allowedText(constraints: Constraints): string {
  const text = new VersionSet(constraints).toString();
  return text.replace(/^>= (\d+)\.(\d+)\.(\d+), < ([\d.]+)(?=,|$)/, (bounds, major, minor, patch, ceiling) => {
    if (ceiling === `${major}.${Number(minor) + 1}.0`) return `~> ${major}.${minor}.${patch}`;
    return patch === "0" && ceiling === `${Number(major) + 1}.0.0` ? `~> ${major}.${minor}` : bounds;
  });
}

/** Each provider that is installed, with the version that is locked or else the versions that the root allows. */
export function providerUses(root: RootWithState): RootUses {
  const installed = [...providerRequirements(root.config)].filter(([, { provider }]) => !provider.isBuiltIn);
  const pairs = installed.map(([fqn, { provider, constraints }]): [string, string] => [
    provider.display(root.engine),
    root.locked.has(fqn) ? `locked ${root.locked.get(fqn)}` : allowedText(constraints),
  ]);
  return rootUses(root, pairs);
}

/** A source as people write it. */
export function shortSource(source: string, engine: EngineName): string {
  return source.replace(`${ENGINES[engine].defaultHost}/`, "").replace(/^git::https:\/\/|\.git(?=$|\/\/)/g, "");
}

/** Each remote module that the root calls, with the version that it asks for. */
export function moduleUses(root: LoadedRoot): RootUses {
  const pairs = Array.from(moduleReleases(root).values(), ({ source, version }): [string, string] => [
    shortSource(source, root.engine),
    version.replace(/^([\da-f]{7})[\da-f]{33}$/, "$1") || "unpinned",
  ]);
  return rootUses(root, pairs);
}

/** Each name, and below it each of its versions with the roots that have it. */
export function useLists(uses: readonly VersionUse[], tally: Tally, paint: Style["cyan"] = String): string[][] {
  return commonest(uses, ({ name }) => name).map(([name, group]) =>
    section(
      paint(printable(name)),
      tally.groups(group, ({ version }) => version),
    ),
  );
}

/** As many versions as fit, each with the number of its roots. */
function versionsLine(uses: readonly VersionUse[], width: number): string {
  const versions = commonest(uses, ({ version }) => printable(version));
  const counted = versions.map(([text, group]) => (versions.length > 1 ? `${text} (${rootCount(group)})` : text));
  return fitList(counted, width);
}

/** `noun` is what is counted: `provider` or `remote module`. */
export function usesSummary(noun: string, roots: readonly RootUses[], screen: Screen): RootsSummary {
  const { style } = screen;
  const width = widthOf(screen);
  const tally = new Tally(screen, roots);
  const uses = roots.flatMap((root) => root.uses);
  const subjects = commonest(uses, ({ name }) => printable(name));
  const starts = subjects.map(([name, group]) => [
    endOf(name, Math.floor(width * 0.42)),
    plural(rootCount(group), "root"),
  ]);
  const room = width - 4 - Math.max(0, ...table(starts.slice(0, MAX_SUMMARY_ROWS)).map(displayWidth));
  const rows = subjects
    .slice(0, MAX_SUMMARY_ROWS)
    .map(([, group], index) => [...(starts[index] ?? []), versionsLine(group, room)]);

  const libraries = roots.filter(({ role }) => role.kind === "library").length;
  const folders =
    plural(roots.length - libraries, "root") + (libraries > 0 ? ` and ${plural(libraries, "library module")}` : "");
  const incomplete = roots.filter(({ complete }) => !complete).length;
  const next = roots.some(lacksModules) ? "To read remote modules too, pass --fetch." : "The messages below say why.";
  const totals = linesOf(
    style.bold(`${plural(subjects.length, noun)} in ${folders}`),
    indent(table(rows)),
    subjects.length > rows.length && `  and ${subjects.length - rows.length} more, which fewer roots use`,
    incomplete > 0 &&
      tally.sentence(`${plural(incomplete, "root")} could not be read in full. ${next}`).map(style.yellow),
  );
  const advice = tally.sentence("For a root's tree, name that root or pass --tree. With --json, nothing is left out.");
  return { totals, details: [[...advice, ...tally.note].map(style.dim), ...useLists(uses, tally, style.cyan)] };
}
