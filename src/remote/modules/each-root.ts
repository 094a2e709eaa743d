import { resolve } from "node:path";
import pLimit from "p-limit";
import { Loader } from "../../load/loader.js";
import type { RootOptions } from "./options.js";
import { Packages } from "./packages.js";
import { allSettled, type Run } from "./resolve.js";

const ROOTS_AT_ONCE = 64;

export type { RootOptions };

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
