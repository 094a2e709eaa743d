import { join } from "node:path";
import type { Provider } from "../../../addresses/provider.js";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { currentLockFile } from "../../../load/lock-file.js";
import type { LoadedRoot } from "../../../load/root.js";
import { loadedRootsOf, type RootOptions, type RootOrPath } from "../../../load/root-inputs.js";
import { providerRequirements } from "../../../requirements/requirements.js";
import { currentPlatform } from "../../platform.js";
import { RegistryClients } from "../../registry/client.js";
import { withEnvironment } from "../../registry/options.js";
import { allPackages, executableIn, type LocalPackage, legacyPackages, packagesOf } from "../sources/layout.js";
import type { Installation } from "../sources/methods.js";
import { ProviderSources } from "../sources/sources.js";
import { PackageSet, type ProviderPackage } from "./package-set.js";
import { type Selection, select } from "./selection.js";

/** The packages that a root can see: all of them, or one provider's. */
export function packagesIn(installation: Installation, only?: Provider): PackageSet {
  const { files, root, providersDirectory, cacheDirectory, overrides, methods } = installation;
  const describe = (
    item: Omit<LocalPackage, "version"> & Pick<ProviderPackage, "version">,
    origin: ProviderPackage["origin"],
    permitted = true,
  ): ProviderPackage => {
    const program = item.layout === "unpacked" ? executableIn(files, item.path, item.provider) : item.path;
    const protocol = /_x(\d+)(\.exe)?$/i.exec(program ?? "")?.[1];
    let ignored: string | undefined;
    if (item.layout === "legacy") ignored = "today's engines do not read this flat layout";
    else if (!permitted) ignored = "provider_installation excludes it from this mirror";
    else if (!program) ignored = "it holds no program of this provider's name";
    return { ...item, origin, protocol: protocol ? Number(protocol) : undefined, ignored };
  };
  const scan = (folder: string | undefined): LocalPackage[] =>
    folder === undefined ? [] : only ? packagesOf(files, folder, only) : allPackages(files, folder, root.engine);
  const oldDirectory = only ? [] : legacyPackages(files, join(providersDirectory, "../plugins"), root.engine);
  const mirrors = new Set(methods.filter(({ kind }) => kind === "filesystem_mirror").map(({ location }) => location));
  const platform = currentPlatform();
  return new PackageSet([
    ...Array.from(overrides.values(), (override) =>
      describe({ ...override, version: undefined, platform, layout: "unpacked" }, "dev-override"),
    ),
    ...[...scan(providersDirectory), ...oldDirectory].map((item) => describe(item, "installed")),
    ...scan(cacheDirectory).map((item) => describe(item, "plugin-cache")),
    ...[...mirrors].flatMap((folder) =>
      scan(folder).map((item) => {
        const permitted = installation.methodsFor(item.provider).some(({ location }) => location === folder);
        return describe(item, "mirror", permitted);
      }),
    ),
  ]).where({ provider: only });
}

/** What is on this machine for a root. */
export interface FoundPackages {
  readonly packages: PackageSet;
  /** For each required provider, by FQN. */
  readonly selections: ReadonlyMap<string, Selection>;
  /** About the lock file and the CLI configuration. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Lists the provider packages that a root can see, and which the engine would use. It hashes and starts nothing. */
export function findPackages(given: RootOrPath, options: RootOptions = {}): FoundPackages {
  const [root] = [...loadedRootsOf(given, options)] as [LoadedRoot];
  const sources = new ProviderSources(new RegistryClients(withEnvironment(options)));
  const installation = sources.installation(root);
  const packages = packagesIn(installation);
  const lock = currentLockFile(root);
  const selections = new Map(
    Array.from(providerRequirements(root.config), ([fqn, need]) => [
      fqn,
      select(need, lock?.entries.get(fqn), packages, installation),
    ]),
  );
  return { packages, selections, diagnostics: [...sources.clients.diagnostics, ...(lock?.diagnostics ?? [])] };
}
