import { Loader } from "../../load/loader.js";
import { sideBySide } from "../side-by-side.js";
import { Downloads } from "./downloads.js";
import type { RootOptions } from "./options.js";
import type { Run } from "./resolve.js";

export type { RootOptions };

/** @deprecated Use `ModuleCache`. */
export async function withRun<T>(options: RootOptions, work: (run: Run) => Promise<T>): Promise<T> {
  const loader = options.loader ?? new Loader({ env: options.env });
  const downloads = new Downloads({ ...options, env: options.env ?? loader.env });
  try {
    return await work({ loader, downloads, packages: downloads.packages });
  } finally {
    downloads.packages.close();
  }
}

/** @deprecated Use `sideBySide`. */
export function forEachRoot<T>(
  { loader }: Run,
  directories: readonly string[],
  work: (root: string) => Promise<T>,
): Promise<T[]> {
  return sideBySide(directories, (directory) => work(loader.root(directory).directory));
}
