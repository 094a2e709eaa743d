import type { Command } from "./command.js";

type Entry = readonly [summary: string, load: () => Promise<{ readonly command: Command }>];

/** A command's code is loaded only when it runs. */
export const COMMANDS: ReadonlyMap<string, Entry> = new Map<string, Entry>([
  [
    "providers",
    ["Which providers does each module need, and which versions fit?", () => import("./commands/providers.js")],
  ],
  ["modules", ["What is the module tree?", () => import("./commands/modules.js")]],
  ["why", ["Who asks for a provider, and who stands in the way of a version?", () => import("./commands/why.js")]],
  ["check", ["What is wrong?", () => import("./commands/check.js")]],
  ["resources", ["Which resources will exist, with which values?", () => import("./commands/resources.js")]],
  ["upgrade", ["Make the edits that move roots to a provider version", () => import("./commands/upgrade.js")]],
  ["roots", ["Which folders are root modules?", () => import("./commands/roots.js")]],
  ["affected", ["Which roots need a new plan?", () => import("./commands/affected.js")]],
  ["graph", ["Draw the tree for Mermaid or Graphviz", () => import("./commands/graph.js")]],
  ["export", ["Print the configuration in a shape that other tools read", () => import("./commands/export.js")]],
  ["get", ["Install remote modules, and providers too", () => import("./commands/get.js")]],
  ["outdated", ["Locked, allowed and latest versions", () => import("./commands/outdated.js")]],
  ["lock", ["Write .terraform.lock.hcl", () => import("./commands/lock.js")]],
  ["plugins", ["Which provider packages are installed?", () => import("./commands/plugins.js")]],
  ["schemas", ["Print the schemas of the installed providers", () => import("./commands/schemas.js")]],
]);
