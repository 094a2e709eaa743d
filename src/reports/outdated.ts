import { formatRange, rangeToJson } from "../diagnostics/source.js";
import type { Hold, OutdatedRoot, Versions } from "../remote/upgrades/outdated.js";
import { rootToJson } from "./root-json.js";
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
