import type { Command } from "./command.js";

export interface CommandEntry {
  readonly summary: string;
  /** A command's code is loaded only when it runs. */
  load(): Promise<{ readonly command: Command }>;
}

/** By the title that they have in the help, in its order. */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, CommandEntry>>>> = {
  "Start here": {
    providers: {
      summary: "Which providers does each module need, and which versions fit?",
      load: () => import("./commands/providers.js"),
    },
    modules: { summary: "What is the module tree?", load: () => import("./commands/modules.js") },
    why: {
      summary: "Who asks for a provider, and who stands in the way of a version?",
      load: () => import("./commands/why.js"),
    },
    check: { summary: "What is wrong?", load: () => import("./commands/check.js") },
  },
  "Before a plan": {
    roots: { summary: "Which folders get deployed, and in which order?", load: () => import("./commands/roots.js") },
    affected: { summary: "Which roots need a new plan?", load: () => import("./commands/affected.js") },
    resources: {
      summary: "Which resources will exist, with which values?",
      load: () => import("./commands/resources.js"),
    },
  },
  "Install and upgrade": {
    get: { summary: "Install remote modules, and providers too", load: () => import("./commands/get.js") },
    lock: { summary: "Write .terraform.lock.hcl", load: () => import("./commands/lock.js") },
    outdated: { summary: "Show locked, allowed and latest versions", load: () => import("./commands/outdated.js") },
    upgrade: {
      summary: "Make the edits that move roots to a provider's version",
      load: () => import("./commands/upgrade.js"),
    },
  },
  "For other tools": {
    graph: { summary: "Draw the tree for Mermaid or Graphviz", load: () => import("./commands/graph.js") },
    export: {
      summary: "Print the configuration in a shape that other tools read",
      load: () => import("./commands/export.js"),
    },
    plugins: { summary: "List the installed provider packages", load: () => import("./commands/plugins.js") },
    schemas: { summary: "Print the schemas of the installed providers", load: () => import("./commands/schemas.js") },
  },
};

export const COMMANDS: ReadonlyMap<string, CommandEntry> = new Map(
  Object.values(COMMAND_GROUPS).flatMap((group) => Object.entries(group)),
);
