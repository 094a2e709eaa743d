import { resolve } from "node:path";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import { isPattern } from "../load/project/globs.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Invocation } from "./command.js";
import { searchFolders } from "./search-folders.js";
import type { Verdict } from "./verdict.js";

/**
 * What `-r` takes:
 * - `roots`: only what is deployed
 * - `every-module`: also enough further folders that each module is in some tree
 * - `every-folder`: also the called modules that have test files, so that no file is left out
 */
export type Reach = "roots" | "every-module" | "every-folder";

/** The folders that a command is to take. */
export interface Selection {
  readonly folders: readonly string[];
  /** Only if they come from `-r`. */
  readonly workspace?: Workspace;
}

/** A folder's own name wins over what it would mean as a glob. */
export function isGlob({ files }: Loader, pattern: string): boolean {
  return isPattern(pattern) && files.kind(resolve(pattern)) instanceof FileProblem;
}

/** The folders that DIR arguments stand for. */
export function selectFolders(
  loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
  verdict: Verdict,
  reach: Reach,
): Selection {
  const searches =
    invocation.has("recursive") || invocation.has("exclude") || patterns.some((pattern) => isGlob(loader, pattern));
  return searches ? searchFolders(loader, patterns, invocation, verdict, reach) : { folders: patterns };
}
