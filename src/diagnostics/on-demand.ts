import { createRequire } from "node:module";

/** Loads a package on first use, synchronously, so that a run pays only for the packages that it needs. */
export function onDemand<T>(name: string): () => T {
  let loaded: T | undefined;
  return () => {
    loaded ??= createRequire(import.meta.url)(name) as T;
    return loaded;
  };
}
