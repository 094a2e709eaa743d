import { ENGINES, type EngineName } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import type { FunctionTable } from "../../hcl/evaluation/scope.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { functionLibrary } from "../../hcl/functions/index.js";

/** Whose functions are wanted, and how they reach files. Without `files`, the file functions give unknown values. */
export interface FunctionOptions {
  readonly engine: EngineName;
  /** The newest release by default. */
  readonly engineVersion?: string | undefined;
  readonly files?: FileAccess | undefined;
}

/** The functions of an engine. One whose result cannot be known here gives an unknown value and a warning. */
export function standardFunctions({ engine, engineVersion, files }: FunctionOptions): FunctionTable {
  let loaded: FunctionTable | undefined;
  // Most runs call no function, and so never load the library.
  const library = (): FunctionTable => {
    loaded ??= functionLibrary({
      ...ENGINES[engine].functions,
      containsTakesNull: hasFeature(ENGINES[engine], "contains-null", engineVersion),
      mergesYamlLists: hasFeature(ENGINES[engine], "yaml-merge-list", engineVersion),
      files,
    });
    return loaded;
  };
  return { get: (name) => library().get(name), keys: () => library().keys() };
}
