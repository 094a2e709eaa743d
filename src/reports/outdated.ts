import { formatRange, rangeToJson } from "../diagnostics/source.js";
import { moduleName } from "../remote/upgrades/calls.js";
import type { Hold, OutdatedRoot, Versions } from "../remote/upgrades/outdated.js";
import { addToGroup } from "../util/groups.js";
import { compareText } from "../util/order.js";
import { plural } from "../util/wording.js";
import { rootToJson } from "./root-json.js";
import type { Summary } from "./root-tally.js";
import { indent, labelledList, RootNames, type Screen, widthOf, wrap } from "./screen.js";
import { printable, type Style, table } from "./terminal.js";

type Row = readonly [name: string, versions: Versions & { readonly note?: string | undefined }];

function versionsToJson({ allowed, latest, heldBy }: Versions): object {
  const holds = heldBy.map((hold) => ({ ...hold, range: rangeToJson(hold.range) }));
  return { allowed: allowed ?? null, latest: latest ?? null, held_by: holds };
}

export function outdatedToJson(root: OutdatedRoot): object {
  return rootToJson(root, {
    providers: root.providers.map((row) => ({
      provider: row.provider,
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

function section(headings: readonly string[], rows: readonly Row[], style: Style): string[] {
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
  const providerRows = providers.map((row): Row => [row.provider.display(engine), row]);
  const moduleRows = modules.map((row): Row => [row.address, row]);
  const sections = [
    ...section(["Provider", "Locked"], providerRows, style),
    ...section(["Module", "Installed"], moduleRows, style),
  ];
  return sections.join("\n") || (complete ? "No providers or remote modules.\n" : "");
}

const MAX_NAMED_ROOTS = 3;
const MAX_PROVIDERS_IN_VERDICT = 5;

/** One root's use of a provider or a module that is not at its latest release. */
interface Lag {
  readonly directory: string;
  /** The version that it is on, or why that cannot be said. */
  readonly standing: string;
}

/** By name and latest release. */
type Lags = Map<string, Lag[]>;

function standingOf({ current, allowed, latest }: Versions): string | undefined {
  const inUse = current ?? allowed;
  if (latest === undefined || inUse === latest) return undefined;
  if (inUse === undefined) return "no release fits";
  return allowed === inUse || allowed === undefined ? inUse : `${inUse}, may take ${allowed}`;
}

function rootCount(lags: readonly Lag[]): number {
  return new Set(lags.map(({ directory }) => directory)).size;
}

function mostFirst(lags: Lags): [string, Lag[]][] {
  return [...lags].sort(([a, first], [b, second]) => rootCount(second) - rootCount(first) || compareText(a, b));
}

function lagLines(title: string, lags: Lags, names: RootNames, width: number): string[] {
  const lines = mostFirst(lags).flatMap(([name, group]) => {
    const byStanding: Lags = new Map();
    for (const lag of group) addToGroup(byStanding, lag.standing, lag);
    const rows = mostFirst(byStanding).flatMap(([standing, members]) =>
      labelledList(
        `${printable(standing)}:`,
        names.of(new Set(members.map(({ directory }) => directory))),
        width - 4,
        MAX_NAMED_ROOTS,
      ),
    );
    return [...wrap(printable(name), width - 2), ...indent(rows)];
  });
  return lines.length > 0 ? [title, ...indent(lines), ""] : [];
}

/** For many roots: what is behind, by provider and by module. Roots that are up to date are only counted. */
export function outdatedSummary(roots: readonly OutdatedRoot[], screen: Screen): Summary {
  const { style } = screen;
  const width = widthOf(screen);
  const [providers, modules, unjudged]: [Lags, Lags, Lags] = [new Map(), new Map(), new Map()];
  for (const { directory, engine, ...root } of roots) {
    for (const row of root.providers) {
      const standing = standingOf(row);
      if (standing)
        addToGroup(providers, `${row.provider.display(engine)}, latest ${row.latest}`, { directory, standing });
    }
    // What a remote module calls in turn is not the user's to change.
    for (const row of root.modules.filter(({ isNested }) => !isNested)) {
      const name = moduleName(row.source);
      const standing = standingOf(row);
      if (row.note) addToGroup(unjudged, name, { directory, standing: row.note });
      else if (standing) addToGroup(modules, `${name}, latest ${row.latest}`, { directory, standing });
    }
  }
  const names = new RootNames(roots.map(({ directory }) => directory));
  const details = [
    ...lagLines(style.bold("Providers that are behind:"), providers, names, width),
    ...lagLines(style.bold("Modules that are behind:"), modules, names, width),
    ...lagLines(style.bold("Modules that cannot be judged:"), unjudged, names, width),
  ].slice(0, -1);
  const behind = rootCount([...providers.values(), ...modules.values()].flat());
  const unsure = roots.filter(({ complete }) => !complete).length;
  const counts = [
    ...mostFirst(providers)
      .slice(0, MAX_PROVIDERS_IN_VERDICT)
      .map(([name, group]) => [printable(name), plural(rootCount(group), "root")]),
    ...(providers.size > MAX_PROVIDERS_IN_VERDICT
      ? [[`and ${plural(providers.size - MAX_PROVIDERS_IN_VERDICT, "more provider")}`]]
      : []),
    ...(modules.size > 0
      ? [[plural(modules.size, "module"), plural(rootCount([...modules.values()].flat()), "root")]]
      : []),
  ];
  const verdict = [
    style.bold(
      `${behind} of ${plural(roots.length, "root")} ${behind === 1 ? "is" : "are"} behind${behind > 0 ? ":" : "."}`,
    ),
    ...indent(table(counts)),
    ...(unjudged.size > 0 ? [`${plural(unjudged.size, "module")} cannot be judged.`] : []),
    ...(unsure > 0 ? [style.yellow(`${plural(unsure, "root")} could not be looked up in full.`)] : []),
    ...(behind > 0 ? ["What holds one root back: tftree outdated DIR"] : []),
    ...(providers.size > 0 ? ["To move a provider: tftree upgrade PROVIDER@VERSION -r --dry-run"] : []),
  ];
  return { details: details.length > 0 ? [...names.note, ...details] : [], verdict };
}
