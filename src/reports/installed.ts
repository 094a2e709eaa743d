import { LOCK_FILE_NAME } from "../load/root-folder.js";
import type { RemoteModule } from "../remote/modules/downloads.js";
import type { InstalledRoot } from "../remote/modules/install.js";
import type { InstallProvidersResult } from "../remote/providers/install.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { RootTally, type Summary } from "./root-tally.js";
import type { Screen } from "./screen.js";
import { printable, table } from "./terminal.js";

/** What `get` did for one root. It has `providers` only with `--providers`. */
export interface Installed extends InstalledRoot {
  readonly providers: InstallProvidersResult | undefined;
}

export function installedToJson(root: Installed): object {
  const modules = root.modules.map((module) => ({ ...module, directory: displayPath(module.directory) }));
  const providers = root.providers?.providers.map(({ provider, version, path, status }) => ({
    provider,
    version,
    path: displayPath(path),
    status,
  }));
  return rootToJson(root, { modules, providers });
}

function releaseOf({ source, version }: RemoteModule): string {
  return version ? `${source} ${version}` : source;
}

function cellsOf(module: RemoteModule): string[] {
  return [module.status, module.address, releaseOf(module), module.host ? `(${module.host})` : ""].map(printable);
}

export function progressToText(module: RemoteModule): string {
  return cellsOf(module).join(" ");
}

function providerLines({ root, providers, lockUpdated }: InstallProvidersResult): string[] {
  const lines = providers.map(({ provider, version, status }) =>
    printable(`${provider.display(root.engine)} ${version} ${status === "present" ? "is up to date" : "installed"}`),
  );
  return lockUpdated ? [...lines, `Added this platform's hashes to ${LOCK_FILE_NAME}, as init does`] : lines;
}

export function installedToText({ modules, providers, complete }: Installed): string {
  const moduleLines = modules.length === 0 && complete ? ["No remote modules."] : table(modules.map(cellsOf));
  return [...moduleLines, ...(providers ? providerLines(providers) : [])].map((line) => `${line}\n`).join("");
}

/** A row for each module and provider that was not there before. */
function newPackages({ directory, engine, modules, providers }: Installed): [string, string[]][] {
  const newModules = modules.filter(({ status }) => status !== "kept").map(releaseOf);
  const newProviders = (providers?.providers ?? [])
    .filter(({ status }) => status !== "present")
    .map(({ provider, version }) => `provider ${provider.display(engine)} ${version}`);
  return [...newModules, ...newProviders].map((name) => [directory, [name]]);
}

export function installedSummary(roots: readonly Installed[], screen: Screen): Summary {
  const tally = new RootTally(roots, screen);
  const isFinished = ({ valid, complete }: Installed): boolean => valid && complete;
  const finished = roots.filter(isFinished);
  const unfinished = roots.filter((root) => !isFinished(root));
  const installed = finished.filter((root) => newPackages(root).length > 0);
  const relocked = roots.filter(({ providers }) => providers?.lockUpdated);
  const details = [
    ...tally.table("Installed:", roots.flatMap(newPackages)),
    ...tally.list(`Added this platform's hashes to ${LOCK_FILE_NAME}`, relocked),
  ];
  const verdict = [
    ...tally.counts({
      installed: installed.length,
      "with nothing to install": finished.length - installed.length,
      "not finished": unfinished.length,
    }),
    ...tally.list("Not finished, for the reasons above", unfinished),
    ...(details.length + unfinished.length > 0 ? tally.note : []),
  ];
  return { details, verdict };
}
