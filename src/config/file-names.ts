import type { Engine } from "../engines/engines.js";

/** Editors leave hidden copies and lock files, which the engines skip. */
export function isHidden(name: string): boolean {
  return name.startsWith(".");
}

/** The names that end in one of the engine's extensions plus a suffix, less those that a preferred namesake hides. */
function select(names: readonly string[], engine: Engine, suffixes: readonly string[]): string[] {
  const chosen = new Set<string>();
  const taken = new Set<string>();
  for (const extension of engine.extensions) {
    for (const suffix of suffixes) {
      const ending = `.${extension}${suffix}`;
      for (const name of names) {
        if (!name.endsWith(ending) || isHidden(name)) continue;
        const identity = `${name.slice(0, -ending.length)}/${suffix}`;
        if (!taken.has(identity)) chosen.add(name);
        taken.add(identity);
      }
    }
  }
  return names.filter((name) => chosen.has(name));
}

/** Which of a folder's files make up its module. The order is kept. */
export function configurationFiles(names: readonly string[], engine: Engine): string[] {
  return select(names, engine, ["", ".json"]);
}

/** Which of a folder's files would be part of its module, if a namesake did not hide them. */
export function hiddenNamesakes(names: readonly string[], engine: Engine): string[] {
  if (engine.extensions.length === 1) return [];
  const chosen = new Set(configurationFiles(names, engine));
  return names.filter((name) => isConfigurationFile(name) && !chosen.has(name));
}

/** Which of a folder's files are tests. The order is kept. */
export function testFiles(names: readonly string[], engine: Engine): string[] {
  return select(names, engine, ["test.hcl", "test.json"]);
}

/** Whether either engine would read the file as part of a module. */
export function isConfigurationFile(name: string): boolean {
  return /\.(?:tf|tofu)(?:\.json)?$/.test(name) && !isHidden(name);
}

/** What a configuration file has in common with its namesake for the other engine. */
export function withoutExtension(path: string): string {
  return path.replace(/\.(?:tf|tofu)(\.json)?$/, "$1");
}

export function isOverrideFile(path: string): boolean {
  return /(?:^|[\\/_])override\.(?:tf|tofu)(?:\.json)?$/.test(path);
}

/** Whether a configuration file has an extension that the engine prefers to a shared one, such as `.tofu`. */
export function isEngineOwnFile(path: string, { extensions }: Engine): boolean {
  return extensions
    .slice(0, -1)
    .some((extension) => path.endsWith(`.${extension}`) || path.endsWith(`.${extension}.json`));
}
