import { table } from "../reports/terminal.js";
import type { Command, Option } from "./command.js";
import { COMMAND_GROUPS, COMMANDS } from "./commands.js";

function section(title: string, lines: readonly string[]): string {
  return `\n${title}:\n${lines.map((line) => `  ${line}\n`).join("")}`;
}

function signature(name: string, { short, value, optionalValue, choices }: Option): string {
  const argument = choices?.join("|") ?? value;
  return `${short ? `-${short},` : "   "} --${name}${argument ? (optionalValue ? `[=${argument}]` : ` ${argument}`) : ""}`;
}

export function commandHelp(name: string, { usage, description, options, examples }: Command): string {
  const rows = Object.entries(options).map(([option, details]) => [signature(option, details), details.description]);
  return `Usage: tftree ${name} ${usage} [OPTIONS]\n\n${description}\n${section("Options", table(rows))}${section("Examples", examples)}`;
}

export function programHelp(): string {
  const width = Math.max(...Array.from(COMMANDS.keys(), (name) => name.length));
  const groups = Object.entries(COMMAND_GROUPS).map(([title, group]) => {
    const lines = Object.entries(group).map(([name, { summary }]) => `${name.padEnd(width)}  ${summary}`);
    return section(title, lines);
  });
  return [
    "Usage: tftree COMMAND [DIR...] [OPTIONS]\n\nAnswers what init would conclude about a Terraform or OpenTofu configuration, with no init.\n",
    ...groups,
    section("Examples", [
      "tftree providers infra/prod",
      "tftree why aws@6 -r",
      "tftree check -r",
      "tftree affected --since origin/main",
    ]),
    section("Exit status", ["0 fine, 1 errors found, 2 wrong usage, 3 no error but the answer is incomplete"]),
    '\nRun "tftree COMMAND --help" for its options, and "tftree --version" for the version.\n',
  ].join("");
}
