import { resolve } from "node:path";
import pLimit from "p-limit";
import { Loader } from "../../load/loader.js";
import { type FetchOptions, Packages } from "./packages.js";
import type { RemoteModule } from "./remote-module.js";
import { allSettled, type Run } from "./resolve.js";

const ROOTS_AT_ONCE = 64;

/** How to load roots and fetch what they call. */
export interface RootOptions extends FetchOptions {
  /** Decides the engine, variables and tests, and is kept up to date. It must be able to read the disk. */
  readonly loader?: Loader | undefined;
  /** Called once a module's version is known, and again when its package is there. */
  readonly onProgress?: ((module: RemoteModule, root: string) => void) | undefined;
}

/** Gives `work` one loader and one set of packages, and cleans up after it. */
export async function withRun<T>(options: RootOptions, work: (run: Run) => Promise<T>): Promise<T> {
  const loader = options.loader ?? new Loader({ env: options.env });
  const packages = new Packages({ ...options, env: options.env ?? loader.env });
  try {
    return await work({ loader, packages, onProgress: options.onProgress });
  } finally {
    packages.close();
  }
}

/** Works on roots side by side. `work` is given real paths. */
export function forEachRoot<T>(
  { loader }: Run,
  directories: readonly string[],
  work: (root: string) => Promise<T>,
): Promise<T[]> {
  const limit = pLimit(ROOTS_AT_ONCE);
  const paths = directories.map((directory) => {
    const real = loader.files.realPath(resolve(directory));
    return typeof real === "string" ? real : resolve(directory);
  });
  return allSettled(paths.map((path) => limit(work, path)));
}
