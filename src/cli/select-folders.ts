import type { Loader } from "../load/loader.js";
import { type Invocation, UsageError } from "./command.js";

/** The folders that DIR arguments stand for. */
export async function selectFolders(
  _loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
): Promise<readonly string[]> {
  if (invocation.has("recursive")) throw new UsageError("This build cannot search for roots.");
  return patterns;
}
