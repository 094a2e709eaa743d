import { hasErrors } from "../../../diagnostics/diagnostic.js";
import { loadedRootsOf, type RootsOrPaths } from "../../../load/loader.js";
import { isPlatform } from "../../../load/project/read.js";
import type { LoadedRoot } from "../../../load/root.js";
import { quote } from "../../../util/wording.js";
import { failureDiagnostic } from "../../failure.js";
import { RegistryClients } from "../../registry/client.js";
import { withEnvironment } from "../../registry/options.js";
import { sideBySide } from "../../side-by-side.js";
import { ProviderFetcher } from "../packages/fetcher.js";
import { ProviderSources } from "../sources/sources.js";
import { updateLockFile } from "./lock-text.js";
import { type LockOptions, type LockPlan, LockPlanner, type LockResult } from "./planner.js";

export function checkPlatforms(platforms: readonly string[] = []): void {
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new RangeError(`${quote(malformed)} is not a platform such as "linux_amd64".`);
}

/** Each package is downloaded and hashed once for all roots, however often `plan` is called. */
async function forEachRoot<T>(
  roots: RootsOrPaths,
  options: LockOptions,
  work: (root: LoadedRoot, plan: () => Promise<LockPlan>) => Promise<T>,
): Promise<T[]> {
  checkPlatforms(options.platforms);
  const network = withEnvironment(options);
  const sources = new ProviderSources(new RegistryClients(network), options.direct);
  const fetcher = new ProviderFetcher(network, "hash");
  try {
    return await sideBySide(loadedRootsOf(roots, options), (root) =>
      work(root, () => new LockPlanner(root, sources, fetcher, options).plan()),
    );
  } finally {
    await fetcher.close();
  }
}

/** Works out what `lockProviders` would write, and writes nothing. */
export function planLocks(roots: RootsOrPaths, options: LockOptions = {}): Promise<LockPlan[]> {
  return forEachRoot(roots, options, (_, plan) => plan());
}

/**
 * Writes each root's `.terraform.lock.hcl`, in the root's own file system.
 *
 * @example
 * await lockProviders("infra/prod", { platforms: ["linux_amd64", "darwin_arm64"] });
 */
export function lockProviders(roots: RootsOrPaths, options: LockOptions = {}): Promise<LockResult[]> {
  return forEachRoot(roots, options, async (root, plan): Promise<LockResult> => {
    try {
      const planned = await updateLockFile(root, plan);
      if (hasErrors(planned.diagnostics)) return { ...planned, status: "failed" };
      return { ...planned, status: planned.text === undefined ? "unchanged" : "written" };
    } catch (thrown) {
      const diagnostics = [failureDiagnostic(thrown, undefined)];
      const nothing = { before: undefined, text: undefined, providers: [], removed: [] };
      return { ...nothing, root, path: root.lockFilePath, diagnostics, status: "failed" };
    }
  });
}
