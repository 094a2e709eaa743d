import type { LoadedRoot } from "../load/root.js";
import type { FoundPackages, PackageSelection, ProviderPackage } from "../remote/providers/packages/discovery.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { RootTally, type Summary } from "./root-tally.js";
import type { Screen } from "./screen.js";
import { printable, type Style, table } from "./terminal.js";

/** A root, and what is on this machine for it. */
export type RootPackages = LoadedRoot & Omit<FoundPackages, "diagnostics">;

function packageToJson({
  provider,
  version,
  platform,
  origin,
  layout,
  protocol,
  path,
  ignored,
}: ProviderPackage): object {
  return { provider, version, platform, origin, layout, protocol, path: displayPath(path), ignored };
}

export function pluginsToJson(root: RootPackages): object {
  const { packages, selections } = root;
  const providers = Array.from(selections, ([fqn, { requirement, lockedVersion, status, reason, package: chosen }]) => [
    fqn,
    {
      constraints: requirement.constraints,
      locked_version: lockedVersion,
      status,
      reason,
      package: chosen && packageToJson(chosen),
    },
  ]);
  return rootToJson(root, { packages: Array.from(packages, packageToJson), providers: Object.fromEntries(providers) });
}

export function pluginsToText({ engine, complete, packages, selections }: RootPackages, style: Style): string {
  const rows = Array.from(packages, ({ provider, version, platform, origin, layout, path, ignored }) => [
    layout === "legacy" ? provider.type : provider.display(engine),
    version ?? "-",
    platform,
    origin,
    displayPath(path) + (ignored ? ` (ignored: ${ignored})` : ""),
  ]);
  const needs = [...selections.values()].flatMap(({ requirement, status, reason, package: chosen }) => {
    const name = printable(`${requirement.provider.display(engine)} ${requirement.constraints}`.trimEnd());
    const what = chosen ? ` ${chosen.version ?? "by the build"} in ${printable(displayPath(chosen.path))}` : "";
    return [
      `${name}: ${(status === "missing" ? style.red : style.green)(status)}${what}`,
      `  ${style.dim(printable(reason))}`,
    ];
  });
  const section = (title: string, lines: readonly string[]): string =>
    `${[style.bold(title), ...(lines.length > 0 ? lines : ["None."])].join("\n  ")}\n`;
  return [
    section("Packages:", table(rows.map((row) => row.map(printable)))),
    section(`Required providers${complete ? "" : " (incomplete)"}:`, needs),
  ].join("\n");
}

function toInstall({ selections }: RootPackages): PackageSelection[] {
  return [...selections.values()].filter(({ status }) => status === "available" || status === "missing");
}

export function pluginsSummary(roots: readonly RootPackages[], screen: Screen): Summary {
  const tally = new RootTally(roots, screen);
  const rows = roots.flatMap(({ directory, engine, selections }) =>
    [...selections.values()]
      .filter(({ status }) => status !== "built-in")
      .map(({ requirement, lockedVersion, status }) => {
        const cells = [requirement.provider.display(engine), lockedVersion ?? "not locked", status];
        return [directory, cells] as const;
      }),
  );
  const lacking = roots.filter((root) => toInstall(root).length > 0);
  const unknown = roots.filter((root) => !root.complete && toInstall(root).length === 0);
  const needsLock = lacking.some((root) => toInstall(root).some(({ lockedVersion }) => lockedVersion === undefined));
  const advice = `Run ${needsLock ? '"tftree lock -r" and then ' : ""}"tftree get -r --providers" to install them.`;
  const verdict = [
    ...tally.counts({
      ready: roots.length - lacking.length - unknown.length,
      "with providers to install": lacking.length,
      incomplete: unknown.length,
    }),
    ...tally.note,
    ...(lacking.length > 0 ? tally.sentence(advice) : []),
    ...tally.sentence("Name one root to see its packages, and the reason for each status."),
  ];
  return { details: tally.table("Required providers:", rows), verdict };
}
