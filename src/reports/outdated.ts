import type { Hold, OutdatedRoot, Versions } from "../remote/upgrades/outdated.js";
import { rangeToJson } from "./diagnostics-json.js";
import { formatRange } from "./diagnostics-text.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";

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
    modules: root.modules.map(({ address, source, ...row }) => ({
      address,
      source,
      installed: row.current ?? null,
      ...versionsToJson(row),
    })),
  });
}

function holdToText({ constraints, module, range, remote }: Hold): string {
  return `${constraints} (${remote ? module : formatRange(range)})`;
}

function section(headings: readonly string[], rows: readonly (readonly [string, Versions])[], style: Style): string[] {
  const cells = rows.flatMap(([name, { current = "-", allowed = "-", latest = "-", heldBy }]) => {
    const [first = "", ...others] = heldBy.map(holdToText);
    return [[name, current, allowed, latest, first], ...others.map((hold) => ["", "", "", "", hold])];
  });
  const [heading = "", ...lines] = table([
    [...headings, "Allowed", "Latest", "Held back by"],
    ...cells.map((row) => row.map(printable)),
  ]);
  return rows.length > 0 ? [`${[style.bold(heading), ...lines].join("\n")}\n`] : [];
}

export function outdatedToText({ providers, modules, engine, complete }: OutdatedRoot, style: Style): string {
  const sections = [
    ...section(
      ["Provider", "Locked"],
      providers.map((row) => [row.provider.display(engine), row]),
      style,
    ),
    ...section(
      ["Module", "Installed"],
      modules.map((row) => [row.address, row]),
      style,
    ),
  ];
  return sections.join("\n") || (complete ? "No providers or registry modules.\n" : "");
}
