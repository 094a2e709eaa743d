import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { Globs, isPattern } from "../../load/project/globs.js";
import type { Dependency, Root } from "../../load/root.js";
import { sortedBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean } from "../../util/wording.js";
import { hasConfiguration } from "../search/search.js";
import type { Survey } from "../search/survey.js";
import type { RemoteStates } from "./remote-states.js";
import type { RootDependencies } from "./root-order.js";
import { readsState } from "./state-places.js";

function stateReaders(survey: Survey): Set<string> {
  return survey.rootsThatMayLoad(({ resources }) => [...resources.values()].some(readsState));
}

/** Whether a root of a survey may come after one that the survey lacks. */
export function mayFollowOthers(survey: Survey): boolean {
  const directories = new Set(survey.roots.map(({ directory }) => directory));
  const namesOthers = ({ after }: Root): boolean => after.some(({ directory }) => !directories.has(directory));
  return survey.roots.some(namesOthers) || stateReaders(survey).size > 0;
}

/** The dependencies of some roots, and of all that come before them, as their whole repository shows them. */
export function dependenciesAmong(
  some: ReadonlyMap<string, RootDependencies>,
  all: ReadonlyMap<string, RootDependencies>,
): Map<string, RootDependencies> {
  const found = new Map(Array.from(some, ([directory, own]) => [directory, all.get(directory) ?? own]));
  // The loop also visits what it adds.
  for (const { after } of found.values()) {
    for (const { directory } of after) {
      const earlier = all.get(directory);
      if (earlier) found.set(directory, earlier);
    }
  }
  return found;
}

/** What each root of a survey comes after, by its folder. `remoteStates` is called only if some root reads a state. */
export function findDependencies(survey: Survey, remoteStates: () => RemoteStates): Map<string, RootDependencies> {
  const { roots } = survey;
  const directories = new Set(roots.map(({ directory }) => directory));
  const readers = stateReaders(survey);
  const states = readers.size > 0 ? remoteStates() : undefined;
  const dependenciesOf = (root: Root): RootDependencies => {
    const problems = [...(root.afterGaps ?? [])];
    const declared = root.after.flatMap((dependency) => resolveDeclared(root, dependency, directories, problems));
    const read = readers.has(root.directory) ? states?.readBy(root) : undefined;
    // Whoever has written `after` for a root has answered what its data sources leave open.
    const doubts = root.after.length === 0 ? (read?.doubts ?? []) : [];
    const after = new Map<string, Dependency>();
    for (const dependency of [...declared, ...(read?.after ?? [])]) {
      if (dependency.directory !== root.directory && !after.has(dependency.directory)) {
        after.set(dependency.directory, dependency);
      }
    }
    const own = root.diagnostics.filter((item) => !root.project.diagnostics.includes(item));
    return {
      after: sortedBy(after.values(), ({ directory }) => directory),
      diagnostics: tidyDiagnostics([...own, ...problems, ...doubts]),
      complete: root.complete && problems.length === 0 && doubts.length === 0,
    };
  };
  return new Map(roots.map((root) => [root.directory, dependenciesOf(root)]));
}

/** The project file may name a root through a link, by a glob, or outside the folders that were searched. */
function resolveDeclared(
  { loader, files, project }: Root,
  dependency: Dependency,
  roots: ReadonlySet<string>,
  problems: Diagnostic[],
): Dependency[] {
  const { range } = dependency;
  if (roots.has(dependency.directory) || range.source.filename !== project.file) return [dependency];
  const directory = files.physicalPath(dependency.directory);
  if (hasConfiguration(loader, directory) || loader.root(directory).kind === "unit") return [{ directory, range }];
  const nameOf = (path: string): string => displayPath(path, project.directory);
  const name = nameOf(dependency.directory);
  if (isPattern(name)) {
    const globs = new Globs(project.directory, [name]);
    return [...roots].filter((root) => globs.fits(root)).map((root) => ({ directory: root, range }));
  }
  const advice = didYouMean(name, Array.from(roots, nameOf)) || " The path starts at the folder of this file.";
  problems.push(
    diagnostic("unknown-root", range, `${name} has no configuration, so nothing can come after it.${advice}`),
  );
  return [];
}
