import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Config } from "../config/config.js";
import { type Range, span } from "../diagnostics/source.js";

/** The outermost remote module at or above a node. Its call is the last thing on the way that the user can edit. */
export function outermostRemote(config: Config): Config | undefined {
  let found: Config | undefined;
  for (let node: Config | undefined = config; node; node = node.parent) {
    if (node.source && node.source.kind !== "local") found = node;
  }
  return found;
}

/** What chooses the release of a called module: its `version` or, without one, its `source`. */
export function releaseRange({ version, source, range }: ModuleCall): Range {
  return span((version ?? source)?.expression ?? range);
}
