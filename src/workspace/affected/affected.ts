import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { enclosingRepository } from "../../load/confined-files.js";
import type { Loader } from "../../load/loader.js";
import { displayPath, isWithin } from "../../util/paths.js";
import type { Progress } from "../call-graph.js";
import { hasConfiguration } from "../search.js";
import { ChangeSet } from "./change-set.js";
import { type AffectedRoot, Surroundings } from "./impact.js";
import { RootWalk } from "./root-walk.js";
import { routeOf } from "./routes.js";

/** The roots that a set of changes reaches. */
export interface Affected {
  readonly roots: readonly AffectedRoot[];
  /** A warning for each folder whose configuration is gone. It cannot be planned, so it is not among the roots. */
  readonly diagnostics: readonly Diagnostic[];
}

export function findAffected(
  loader: Loader,
  directories: readonly string[],
  roots: readonly string[],
  changed: Iterable<string>,
  onProgress: Progress | undefined,
): Affected {
  const { files } = loader;
  const changes = new ChangeSet(loader, changed);
  if (changes.paths.size === 0) return { roots: [], diagnostics: [] };
  const searched = directories.map((directory) => routeOf(files, directory).end);
  const boundaries = [...searched, process.cwd()].map((folder) => enclosingRepository(files, folder) ?? folder);
  const around = new Surroundings(files, changes, [...new Set(boundaries)]);
  const affected = roots.flatMap((root, index) => {
    onProgress?.(index, roots.length, "roots");
    return new RootWalk(loader, around, root).run() ?? [];
  });
  const diagnostics = [...changes.editedModules]
    .filter((folder) => !hasConfiguration(loader, folder) && searched.some((start) => isWithin(folder, start)))
    .map((folder) => {
      const detail = `${displayPath(folder)} has no .tf files now, so it cannot be planned. If it was a root, what it deployed still exists.`;
      return diagnostic("configuration-removed", undefined, detail);
    });
  return { roots: affected, diagnostics };
}
