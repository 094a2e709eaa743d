import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { parseModuleSource, parseRegistrySource } from "../../addresses/module-source.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { DEFAULT_ENGINE, type EngineName } from "../../engines/engines.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { putInPlace } from "../cache.js";
import { asInstallError, InstallError } from "../failure.js";
import type { ModuleFetchOptions } from "./downloads.js";
import { copyPackage, linkWarnings } from "./package.js";
import { Packages } from "./packages.js";

/** How to fetch one module. */
export interface FetchModuleOptions extends ModuleFetchOptions {
  /** A constraint, for a registry module. The newest release by default. */
  readonly version?: string | undefined;
  /** Decides the default registry and the CLI configuration. Terraform by default. */
  readonly engine?: EngineName | undefined;
}

/** A module that has been fetched. */
export interface FetchedModule {
  /** The destination or, for a source with a subdirectory, the module's folder in it. */
  readonly directory: string;
  readonly version: string | undefined;
  /** Warnings about the CLI configuration, and about links that were left out. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Fetches one module's package, but not what it calls, into a folder that is new or empty. Rejects with an `InstallError`. */
export async function fetchModule(
  source: string,
  folder: string,
  options: FetchModuleOptions = {},
): Promise<FetchedModule> {
  const { engine = DEFAULT_ENGINE, version: wanted } = options;
  const parsed = (wanted === undefined ? parseModuleSource : parseRegistrySource)(source, engine);
  const constraints = wanted === undefined ? undefined : Constraints.parse(wanted, "module", engine);
  if (parsed instanceof Problem) throw new InstallError("invalid-module-source", parsed.message);
  if (parsed.kind === "local") throw new InstallError("invalid-module-source", "A local module needs no fetching.");
  if (constraints instanceof Problem) throw new InstallError("invalid-version-constraint", constraints.message);

  const destination = resolve(folder);
  const caller = { engine, directory: destination };
  const packages = new Packages(options);
  try {
    if (existsSync(destination) && readdirSync(destination).length > 0)
      throw new InstallError("install-failed", `${displayPath(destination)} is not empty: name a new folder.`);
    const version = parsed.kind === "registry" ? await packages.select(parsed, constraints, caller) : undefined;
    const fetched = await packages.fetch(parsed, version, caller);
    putInPlace(destination, (path) => {
      copyPackage(fetched.package, path);
      // This fails if a file has been put there meanwhile.
      if (existsSync(destination)) rmdirSync(destination);
    });
    const directory = join(destination, relative(fetched.package.directory, fetched.directory));
    return {
      directory,
      version,
      diagnostics: [...packages.clients.diagnostics, ...linkWarnings(fetched.package, undefined)],
    };
  } catch (thrown) {
    throw asInstallError(thrown);
  } finally {
    packages.close();
  }
}
