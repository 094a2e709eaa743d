import { ENGINES } from "../../engines/engines.js";
import { hasReached } from "../../engines/releases.js";
import type { WrittenConstraints } from "../blocks/version-constraint.js";
import { isEngineOwnFile } from "../file-names.js";
import type { Module } from "../module.js";

/** The constraints of a module that a release of its engine, by default the newest, tests itself against. */
export function engineConstraints(module: Module, release: string | undefined): readonly WrittenConstraints[] {
  const engine = ENGINES[module.engine];
  if (!hasReached(release, engine.ownConstraintsOnlySince)) return module.requiredVersions;
  // Each file is tested as it is read, so an override replaces nothing.
  return module.files.flatMap(({ source, settings, languages }) => [
    ...languages.flatMap(({ compatibleWith }) => compatibleWith ?? []),
    ...(isEngineOwnFile(source.filename, engine)
      ? settings.flatMap(({ requiredVersion }) => requiredVersion ?? [])
      : []),
  ]);
}
