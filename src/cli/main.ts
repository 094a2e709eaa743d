// The command line. `start.ts` runs `main`, which loads one file of `commands/`, parses the arguments into a `Run` and
// lets the command work. A command calls the library, prints what `reports/` makes of the answer, and notes each
// outcome in the `Run`, which adds them up to the exit status. `steps/` has what commands share: finding and loading
// roots, `--since`, schemas, writing files, and printing many roots.

import { realpathSync } from "node:fs";
import { paragraphs, section, table } from "../reports/text/layout.js";
import { printable } from "../reports/text/terminal.js";
import { VERSION } from "../util/version.js";
import { didYouMean, quote } from "../util/wording.js";
import { clearProgress, stderr, stdout } from "./output.js";
import { type Command, type CommandOption, EXIT, type ExitStatus, parseRun, UsageError } from "./run.js";

export { EXIT };

interface CommandEntry {
  readonly summary: string;
  /** A command's code is loaded only when it runs. */
  load(): Promise<{ readonly command: Command }>;
}

/** By the title that they have in the help, in its order. */
const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, CommandEntry>>>> = {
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

function signature(name: string, { short, value, optionalValue, choices }: CommandOption): string {
  const argument = choices?.join("|") ?? value;
  return `${short ? `-${short},` : "   "} --${name}${argument ? (optionalValue ? `[=${argument}]` : ` ${argument}`) : ""}`;
}

function commandHelp(name: string, { usage, description, options, examples }: Command): string {
  const rows = Object.entries(options).map(([option, details]) => [signature(option, details), details.description]);
  return paragraphs(
    `Usage: tftree ${name} ${usage} [OPTIONS]`,
    description,
    section("Options:", table(rows)),
    section("Examples:", examples),
  );
}

function programHelp(): string {
  const width = Math.max(...Array.from(COMMANDS.keys(), (name) => name.length));
  const groups = Object.entries(COMMAND_GROUPS).map(([title, group]) =>
    section(
      `${title}:`,
      Object.entries(group).map(([name, { summary }]) => `${name.padEnd(width)}  ${summary}`),
    ),
  );
  const examples = ["providers infra/prod", "why aws@6 -r", "check -r", "affected --since origin/main"];
  return paragraphs(
    "Usage: tftree COMMAND [DIR...] [OPTIONS]",
    "Answers what init would conclude about a Terraform or OpenTofu configuration, with no init.",
    ...groups,
    section("Examples:", ...examples.map((words) => `tftree ${words}`)),
    section("Exit status:", "0 fine, 1 errors found, 2 wrong usage, 3 no error but the answer is incomplete"),
    'Run "tftree COMMAND --help" for its options, and "tftree --version" for the version.',
  );
}

async function dispatch([name, ...rest]: readonly string[]): Promise<ExitStatus> {
  if (name === "help" && rest[0]) return dispatch([rest[0], "--help"]);
  if (name === "--version" || name === "-v") {
    stdout.write(`${VERSION}\n`);
    return EXIT.fine;
  }
  if (name === undefined || ["help", "--help", "-h"].includes(name)) {
    (name ? stdout : stderr).write(programHelp());
    return name ? EXIT.fine : EXIT.usage;
  }
  const entry = COMMANDS.get(name);
  if (!entry) {
    const advice = name.startsWith("-") ? " Options go after the command." : didYouMean(name, COMMANDS.keys());
    throw new UsageError(`There is no command ${quote(name)}.${advice}`);
  }
  const { command } = await entry.load();
  const run = parseRun(rest, { ...command.options, help: { short: "h", description: "" } });
  if (run.has("help")) stdout.write(commandHelp(name, command));
  else await command.execute(run);
  return run.status;
}

/** Runs one command line. */
export async function main(args: readonly string[]): Promise<ExitStatus> {
  try {
    // Paths are printed from the working directory, and are real. On Windows it may be under a second drive letter.
    if (process.platform === "win32") process.chdir(realpathSync.native("."));
    const status = await dispatch(args);
    stdout.flush();
    return status;
  } catch (thrown) {
    // An error of the system, such as a full disk, needs no stack trace. Any other is a bug, which does.
    if (!(thrown instanceof UsageError || (thrown instanceof Error && "syscall" in thrown))) throw thrown;
    clearProgress();
    const help = `\nRun "tftree ${COMMANDS.has(args[0] ?? "") ? `${args[0]} ` : ""}--help" for usage.`;
    stderr.write(`tftree: ${printable(thrown.message)}${thrown instanceof UsageError ? help : ""}\n`);
    return thrown instanceof UsageError ? EXIT.usage : EXIT.errors;
  }
}
