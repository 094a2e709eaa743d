import { formatRange, rangeToJson } from "../../diagnostics/source.js";
import { moduleName } from "../../remote/upgrades/calls.js";
import type { Hold, OutdatedRoot, Versions } from "../../remote/upgrades/outdated.js";
import { plural } from "../../util/wording.js";
import { rootToJson } from "../json/common.js";
import type { OutdatedJson, VersionsJson } from "../json/types.js";
import { useLists, type VersionUse } from "../requirements/versions.js";
import { indent, linesOf, type Screen, section, table } from "../text/layout.js";
import { commonest, type RootsSummary, rootCount, rootCounts, Tally } from "../text/tally.js";
import { printable, type Style } from "../text/terminal.js";

const MAX_PROVIDERS_IN_TOTALS = 5;

type VersionsRow = readonly [name: string, versions: Versions & { readonly note?: string | undefined }];

function versionsToJson({ allowed, latest, heldBy }: Versions): VersionsJson {
  const holds = heldBy.map((hold) => ({ ...hold, range: rangeToJson(hold.range) }));
  return { allowed: allowed ?? null, latest: latest ?? null, held_by: holds };
}

export function outdatedToJson(root: OutdatedRoot): OutdatedJson {
  return rootToJson(root, {
    providers: root.providers.map((row) => ({
      provider: `${row.provider}`,
      locked: row.current ?? null,
      ...versionsToJson(row),
    })),
    modules: root.modules.map(({ address, source, note, ...row }) => ({
      address,
      source,
      installed: row.current ?? null,
      ...versionsToJson(row),
      not_judged: note ?? null,
    })),
  });
}

function holdToText({ constraints, module, range, remote }: Hold): string {
  // A commit is long, and its tag is in the same row.
  return `${constraints.replace(/^ref=.*/s, "its ref")} (${remote ? module : formatRange(range)})`;
}

function versionsTable(headings: readonly string[], rows: readonly VersionsRow[], style: Style): string[] {
  const cells = rows.flatMap(([name, { current = "-", allowed = "-", latest = "-", heldBy, note }]) => {
    const [first = "", ...others] = note ? [`not judged: ${note}`] : heldBy.map(holdToText);
    return [[name, current, allowed, latest, first], ...others.map((hold) => ["", "", "", "", hold])];
  });
  const [heading = "", ...lines] = table([
    [...headings, "Allowed", "Latest", "Held back by"],
    ...cells.map((row) => row.map(printable)),
  ]);
  return rows.length > 0 ? [`${[style.bold(heading), ...lines].join("\n")}\n`] : [];
}

/** All that one root needs. */
export function outdatedToText({ providers, modules, engine, complete }: OutdatedRoot, style: Style): string {
  const providerRows = providers.map((row): VersionsRow => [row.provider.display(engine), row]);
  const moduleRows = modules.map((row): VersionsRow => [row.address, row]);
  const sections = [
    ...versionsTable(["Provider", "Locked"], providerRows, style),
    ...versionsTable(["Module", "Installed"], moduleRows, style),
  ];
  return sections.join("\n") || (complete ? "No providers or remote modules.\n" : "");
}

/** The version in use, or why there is none. Undefined if it is the latest. */
function standingOf({ current, allowed, latest }: Versions): string | undefined {
  const inUse = current ?? allowed;
  if (latest === undefined || inUse === latest) return undefined;
  if (inUse === undefined) return "no release fits";
  return allowed === inUse || allowed === undefined ? inUse : `${inUse}, may take ${allowed}`;
}

/** What is behind, by provider and by module. Roots that are up to date are only counted. */
export function outdatedSummary(roots: readonly OutdatedRoot[], screen: Screen): RootsSummary {
  const { style } = screen;
  const [providers, modules, unjudged]: [VersionUse[], VersionUse[], VersionUse[]] = [[], [], []];
  for (const { directory, engine, ...root } of roots) {
    const ifBehind = (name: string, row: Versions): VersionUse[] => {
      const version = standingOf(row);
      return version ? [{ directory, name: `${name}, latest ${row.latest}`, version }] : [];
    };
    for (const row of root.providers) providers.push(...ifBehind(row.provider.display(engine), row));
    // What a remote module calls in turn is not the user's to change.
    for (const row of root.modules.filter(({ isNested }) => !isNested)) {
      if (row.note) unjudged.push({ directory, name: moduleName(row.source), version: row.note });
      else modules.push(...ifBehind(moduleName(row.source), row));
    }
  }
  const tally = new Tally(screen, roots);
  const details = [
    section(style.bold("Providers that are behind:"), ...useLists(providers, tally)),
    section(style.bold("Modules that are behind:"), ...useLists(modules, tally)),
    section(style.bold("Modules that cannot be judged:"), ...useLists(unjudged, tally)),
  ];
  const moduleCount = (uses: VersionUse[]): string => plural(new Set(uses.map(({ name }) => name)).size, "module");
  const behind = rootCount([...providers, ...modules]);
  const unsure = roots.filter(({ complete }) => !complete).length;
  const byProvider = commonest(providers, ({ name }) => printable(name));
  const counts = rootCounts([
    ...byProvider.slice(0, MAX_PROVIDERS_IN_TOTALS).map(([name, uses]) => [name, rootCount(uses)] as const),
    ["other providers", rootCount(byProvider.slice(MAX_PROVIDERS_IN_TOTALS).flatMap(([, uses]) => uses))],
    [moduleCount(modules), rootCount(modules)],
  ]);
  const totals = linesOf(
    style.bold(
      `${behind} of ${plural(roots.length, "root")} ${behind === 1 ? "is" : "are"} behind${behind > 0 ? ":" : "."}`,
    ),
    indent(counts),
    unjudged.length > 0 && `${moduleCount(unjudged)} cannot be judged.`,
    unsure > 0 && style.yellow(`${plural(unsure, "root")} could not be looked up in full.`),
    behind > 0 && "What holds one root back: tftree outdated DIR",
    providers.length > 0 && "To move a provider: tftree upgrade PROVIDER@VERSION -r --dry-run",
  );
  return { details: behind + unjudged.length > 0 ? [tally.note, ...details] : [], totals };
}
