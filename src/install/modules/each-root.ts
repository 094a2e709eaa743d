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

/** Works on roots side by side, with one loader and one set of packages. The work is given real paths. */
export async function forEachRoot<T>(
  directories: readonly string[],
  options: RootOptions,
  start: (run: Run) => (directory: string) => Promise<T>,
): Promise<T[]> {
  const loader = options.loader ?? new Loader({ env: options.env });
  const packages = new Packages({ ...options, env: options.env ?? loader.env });
  const limit = pLimit(ROOTS_AT_ONCE);
  const work = start({ loader, packages, onProgress: options.onProgress });
  const paths = directories.map((directory) => {
    const real = loader.files.realPath(resolve(directory));
    return typeof real === "string" ? real : resolve(directory);
  });
  try {
    return await allSettled(paths.map((path) => limit(work, path)));
  } finally {
    packages.close();
  }
}
