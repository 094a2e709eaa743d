import { Loader, type LoadOptions } from "./loader.js";
import { loadRoot } from "./read-root.js";
import type { LoadedRoot, Root } from "./root.js";

/** What an operation takes for a root: a Root, loaded or not, or the path of its folder. */
export type RootOrPath = string | Root;

/** One root, or several. */
export type RootsOrPaths = RootOrPath | Iterable<RootOrPath>;

/** How an operation opens the roots that are given as paths. A Root keeps the options of its own loader. */
export interface RootOptions extends LoadOptions {
  /** A loader to share with other work. Its own options then decide. */
  readonly loader?: Loader | undefined;
}

/** The roots that an operation was given, in their order. */
export function* rootsOf(inputs: RootsOrPaths, options: RootOptions = {}): Generator<Root> {
  let { loader } = options;
  for (const input of typeof inputs === "string" || "directory" in inputs ? [inputs] : inputs) {
    if (typeof input === "string") {
      loader ??= new Loader(options);
      yield loader.root(input);
    } else yield input;
  }
}

/** The same with their trees. Each is loaded when its turn comes and is not kept, so that many roots fit in memory. */
export function* loadedRootsOf(inputs: RootsOrPaths, options?: RootOptions): Generator<LoadedRoot> {
  for (const root of rootsOf(inputs, options)) yield isLoaded(root) ? root : loadRoot(root);
}

function isLoaded(root: Root): root is LoadedRoot {
  return "config" in root;
}
