// The reports of `get`, `lock` and `plugins`.

import { LOCK_FILE_NAME } from "../../load/files/folder-kinds.js";
import type { LoadedRoot } from "../../load/root.js";
import type { RemoteModule } from "../../remote/modules/downloads.js";
import type { InstalledRoot } from "../../remote/modules/install.js";
import type { InstallProvidersResult } from "../../remote/providers/install.js";
import type { LockedProvider, LockResult } from "../../remote/providers/lock/planner.js";
import type { FoundPackages, PackageSelection, ProviderPackage } from "../../remote/providers/packages/discovery.js";
import { displayPath } from "../../util/paths.js";
import { lacksModules } from "../findings/diagnostics.js";
import { rootToJson } from "../json/common.js";
import type { GetJson, LockJson, PackageJson, PluginsJson } from "../json/types.js";
import { linesOf, paragraphs, pathText, type Screen, section, table } from "../text/layout.js";
import { type RootsSummary, Tally } from "../text/tally.js";
import { printable, type Style } from "../text/terminal.js";

/** What `get` did for one root. It has `providers` only with `--providers`. */
export interface RootInstallation extends InstalledRoot {
  readonly providers: InstallProvidersResult | undefined;
}

export function installedToJson(root: RootInstallation): GetJson {
  const modules = root.modules.map((module) => ({ ...module, directory: displayPath(module.directory) }));
  const providers = root.providers?.providers.map(({ provider, version, path, status }) => ({
    provider: `${provider}`,
    version,
    path: displayPath(path),
    status,
  }));
  return rootToJson(root, { modules, providers });
}

function releaseOf({ source, version }: RemoteModule): string {
  return version ? `${source} ${version}` : source;
}

export function moduleCells(module: RemoteModule): string[] {
  return [module.status, module.address, releaseOf(module), module.host ? `(${module.host})` : ""].map(printable);
}

function providerLines({ root, providers, lockUpdated }: InstallProvidersResult): string[] {
  const lines = providers.map(({ provider, version, status }) =>
    printable(`${provider.display(root.engine)} ${version} ${status === "present" ? "is up to date" : "installed"}`),
  );
  return lockUpdated ? [...lines, `Added this platform's hashes to ${LOCK_FILE_NAME}, as init does`] : lines;
}

export function installedToText({ modules, providers, complete }: RootInstallation): string {
  const moduleLines = modules.length === 0 && complete ? ["No remote modules."] : table(modules.map(moduleCells));
  return paragraphs(linesOf(moduleLines, providers && providerLines(providers)));
}

/** The modules and providers that were not there before. */
function newPackages({ engine, modules, providers }: RootInstallation): string[] {
  const newProviders = (providers?.providers ?? [])
    .filter(({ status }) => status !== "present")
    .map(({ provider, version }) => `provider ${provider.display(engine)} ${version}`);
  return [...modules.filter(({ status }) => status !== "kept").map(releaseOf), ...newProviders];
}

export function installedSummary(roots: readonly RootInstallation[], screen: Screen): RootsSummary {
  const tally = new Tally(screen, roots);
  const finished = roots.filter(({ valid, complete }) => valid && complete);
  const unfinished = roots.filter(({ valid, complete }) => !valid || !complete);
  const installed = finished.filter((root) => newPackages(root).length > 0).length;
  const relocked = roots.filter(({ providers }) => providers?.lockUpdated);
  const rows = roots.flatMap((root) => newPackages(root).map((name) => ({ directory: root.directory, cells: [name] })));
  const details = linesOf(
    tally.table("Installed:", rows),
    tally.counted(`Added this platform's hashes to ${LOCK_FILE_NAME}`, relocked),
  );
  const totals = linesOf(
    tally.totals({
      installed,
      "with nothing to install": finished.length - installed,
      "not finished": unfinished.length,
    }),
    tally.counted("Not finished, for the reasons above", unfinished),
    details.length + unfinished.length > 0 && tally.note,
  );
  return { details: [details], totals };
}

/** A root, with the findings of `lock` among its own. */
export type LockedRoot = LoadedRoot & { readonly lock: LockResult };

export function lockToJson(root: LockedRoot): LockJson {
  const { status, providers, removed } = root.lock;
  const entries = providers.map(
    ({ provider, version, previousVersion, constraints, hashes, signedBy }) =>
      [
        `${provider}`,
        {
          version,
          previous_version: previousVersion,
          constraints: constraints?.toString(),
          hashes,
          signed_by: signedBy,
        },
      ] as const,
  );
  return rootToJson(root, { status, providers: Object.fromEntries(entries), removed: removed.map(String) });
}

function versionChange({ previousVersion, version }: LockedProvider): string {
  if (previousVersion === undefined) return `${version} (new)`;
  return previousVersion === version ? version : `${previousVersion} -> ${version}`;
}

function pinRows({ root, removed }: LockResult, providers: readonly LockedProvider[]): string[][] {
  return [
    ...providers.map((item) => [
      printable(item.provider.display(root.engine)),
      versionChange(item),
      item.signedBy ? `signed by key ${item.signedBy}` : "not signed",
    ]),
    ...removed.map((provider) => [printable(provider.display(root.engine)), "removed", ""]),
  ];
}

export function lockToText({ lock: result }: LockedRoot, style: Style): string {
  const { root, path, status, providers } = result;
  if (status === "failed") return "";
  if (status === "unchanged" && providers.length === 0)
    return `${pathText(root.directory)} needs no provider to be locked.\n`;
  const heading = style.bold(status === "written" ? `Wrote ${pathText(path)}` : `${pathText(path)} is up to date`);
  return `${[heading, ...table(pinRows(result, providers))].join("\n  ")}\n`;
}

function changedPins(result: LockResult): string[][] {
  const moved = result.providers.filter(({ version, previousVersion }) => version !== previousVersion);
  return pinRows(result, moved);
}

/** It says itself which roots were refused for their trees, so that `lock-refused` need not be printed for each. */
export function lockSummary(roots: readonly LockedRoot[], screen: Screen): RootsSummary {
  const tally = new Tally(screen, roots);
  const written = roots.filter(({ lock }) => lock.status === "written");
  const failed = roots.flatMap(({ lock }) => (lock.status === "failed" ? lock.root : []));
  const incomplete = failed.filter(({ valid, complete }) => valid && !complete);
  const broken = failed.filter((root) => !incomplete.includes(root));
  const rows = written.flatMap(({ directory, lock }) => changedPins(lock).map((cells) => ({ directory, cells })));
  const samePins = written.filter(({ lock }) => changedPins(lock).length === 0);
  const details = linesOf(
    tally.table("Locked:", rows),
    tally.counted("Same versions, new hashes or constraints", samePins),
  );
  const unchanged = roots.length - written.length - failed.length;
  const totals = linesOf(
    tally.totals({ written: written.length, "up to date": unchanged, "not locked": failed.length }),
    tally.counted("Not locked, for the errors above", broken),
    tally.counted("Not locked, since the tree is incomplete", incomplete),
    unchanged < roots.length && tally.note,
    incomplete.some(lacksModules) && "Run the command again with --fetch, which reads the missing modules.",
  );
  return { details: [details], totals };
}

/** A root, and what is on this machine for it. */
export type RootPackages = LoadedRoot & Omit<FoundPackages, "diagnostics">;

function packageToJson(found: ProviderPackage): PackageJson {
  const { provider, version, platform, origin, layout, protocol, path, ignored } = found;
  return { provider: `${provider}`, version, platform, origin, layout, protocol, path: displayPath(path), ignored };
}

export function pluginsToJson(root: RootPackages): PluginsJson {
  const providers: PluginsJson["providers"] = {};
  for (const [fqn, { requirement, lockedVersion, status, reason, package: chosen }] of root.selections) {
    const constraints = `${requirement.constraints}`;
    providers[fqn] = {
      constraints,
      locked_version: lockedVersion,
      status,
      reason,
      package: chosen && packageToJson(chosen),
    };
  }
  return rootToJson(root, { packages: Array.from(root.packages, packageToJson), providers });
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
  return paragraphs(
    section(style.bold("Packages:"), rows.length > 0 ? table(rows.map((row) => row.map(printable))) : "None."),
    section(style.bold(`Required providers${complete ? "" : " (incomplete)"}:`), needs.length > 0 ? needs : "None."),
  );
}

function toInstall({ selections }: RootPackages): PackageSelection[] {
  return [...selections.values()].filter(({ status }) => status === "available" || status === "missing");
}

export function pluginsSummary(roots: readonly RootPackages[], screen: Screen): RootsSummary {
  const tally = new Tally(screen, roots);
  const rows = roots.flatMap(({ directory, engine, selections }) =>
    [...selections.values()]
      .filter(({ status }) => status !== "built-in")
      .map(({ requirement, lockedVersion, status }) => ({
        directory,
        cells: [requirement.provider.display(engine), lockedVersion ?? "not locked", status],
      })),
  );
  const lacking = roots.filter((root) => toInstall(root).length > 0).length;
  const incomplete = roots.filter((root) => !root.complete && toInstall(root).length === 0).length;
  const needsLock = roots.flatMap(toInstall).some(({ lockedVersion }) => lockedVersion === undefined);
  const totals = linesOf(
    tally.totals({ ready: roots.length - lacking - incomplete, "with providers to install": lacking, incomplete }),
    tally.note,
    lacking > 0 && `Run ${needsLock ? '"tftree lock -r" and then ' : ""}"tftree get -r --providers" to install them.`,
    "Name one root to see its packages, and the reason for each status.",
  );
  return { details: [tally.table("Required providers:", rows)], totals };
}
