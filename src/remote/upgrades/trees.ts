import type { Config } from "../../config/config.js";
import { ModulesFolder } from "../modules/modules-folder.js";
import { allSettled, type Resolution, type ResolveOptions, type Run, resolveTree } from "../modules/resolve.js";

/** A root as `init` would leave it, and as `init -upgrade` would. What is not installed is read from the cache. */
export interface Trees {
  readonly current: Resolution;
  readonly upgraded: Resolution;
  /** As `init -upgrade` would leave it after these calls had been given exact versions. */
  pinned(pins: ResolveOptions["pins"]): Promise<Resolution>;
}

export async function loadTrees(run: Run, root: string): Promise<Trees> {
  const manifest = new ModulesFolder(root, run.loader.env).readManifest();
  const load = (upgrade: boolean, pins?: ResolveOptions["pins"]): Promise<Resolution> =>
    resolveTree(run, root, { manifest, upgrade, pins });
  const [current, upgraded] = (await allSettled([load(false), load(true)])) as [Resolution, Resolution];
  return { current, upgraded, pinned: (pins) => load(true, pins) };
}

/** The outermost remote module at or above a node. Its call is the last thing on the way that the user can edit. */
export function outermostRemote(config: Config): Config | undefined {
  let found: Config | undefined;
  for (let node: Config | undefined = config; node; node = node.parent)
    if (node.source && node.source.kind !== "local") found = node;
  return found;
}
