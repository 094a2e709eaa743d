import type { LoadedRoot } from "../load/root.js";
import type { FoundPackages } from "../remote/providers/packages/discovery.js";
import type { ProviderPackage } from "../remote/providers/packages/package-set.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";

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

export function pluginsToJson(root: LoadedRoot, { packages, selections }: FoundPackages): object {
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

export function pluginsToText(
  { engine, complete }: LoadedRoot,
  { packages, selections }: FoundPackages,
  style: Style,
): string {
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
