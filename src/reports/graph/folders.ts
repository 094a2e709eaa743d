import { relative, resolve, sep } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import type { Config } from "../../config/config.js";
import type { Role } from "../../load/root.js";
import { displayPath } from "../../util/paths.js";

/** A folder, however many calls and roots use it. Copies of one remote package are one folder too. */
export interface Folder {
  /** From the working directory, or from the address of a remote package. */
  readonly path: readonly string[];
  readonly status: Config["status"];
  isRoot: boolean;
  /** The fewest calls that lead to it from a root. */
  depth: number;
}

/** Where paths start: the working directory, or the module at the top of a remote package. */
interface Base {
  readonly directory: string;
  readonly path: readonly string[];
}

/** The module that calls this one or, for the module of a test run, the root under test. */
export function callerOf(config: Config, root: Config): Config | undefined {
  return config === root ? undefined : (config.parent ?? root);
}

function packageName({ source, version, versionConstraints }: Config): string {
  const address =
    source?.kind === "registry"
      ? source.normalized.replace(/^registry\.(terraform\.io|opentofu\.org)\//, "")
      : source?.normalized;
  return [maskSource(address ?? ""), version ?? versionConstraints?.text].filter(Boolean).join(" ");
}

/** A tree, and the folder that names it. For a Terragrunt unit, that is not the folder of its module. */
export interface GraphRoot {
  readonly config: Config;
  readonly directory: string;
  /** Among several trees, that of a library module is not drawn as a root. */
  readonly role?: Role;
}

/** The folder of each module of some trees. */
export function foldersOf(roots: readonly GraphRoot[]): Map<Config, Folder> {
  const byPath = new Map<string, Folder>();
  const folders = new Map<Config, Folder>();
  const pathIn = (base: Base | undefined, directory: string): readonly string[] =>
    base
      ? [...base.path, ...relative(base.directory, directory).split(sep).filter(Boolean)]
      : displayPath(directory).split("/");
  for (const { config: root, directory, role } of roots) {
    const isRoot = roots.length === 1 || role?.kind !== "library";
    const places = new Map<Config | undefined, { base: Base | undefined; depth: number }>();
    for (const config of root.withTests()) {
      const { source, module, call, status } = config;
      const caller = callerOf(config, root);
      const above = places.get(caller);
      const depth = above ? above.depth + 1 : 0;
      const isPackage = caller && source && source.kind !== "local";
      const base = isPackage ? { directory: module.directory, path: [packageName(config)] } : above?.base;
      places.set(config, { base, depth });

      let path: readonly string[];
      if (!caller) path = pathIn(undefined, directory);
      else if (status === "loaded" || isPackage) path = pathIn(base, module.directory);
      else if (source) path = pathIn(base, resolve(caller.module.directory, source.normalized));
      else path = [`module.${call?.name} in ${pathIn(base, caller.module.directory).join("/")}`];
      const identity = `${status}\0${path.join("\0")}`;
      const folder = byPath.get(identity) ?? { path, status, isRoot: false, depth };
      folder.isRoot ||= !caller && isRoot;
      folder.depth = Math.min(folder.depth, depth);
      byPath.set(identity, folder);
      folders.set(config, folder);
    }
  }
  return folders;
}
