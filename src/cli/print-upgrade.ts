import { dirname } from "node:path";
import type { UpgradePlan } from "../remote/upgrades/types.js";
import { paragraphs } from "../reports/screen.js";
import { printable } from "../reports/terminal.js";
import { upgradeCounts, upgradeDetails } from "../reports/upgrade.js";
import { displayPath } from "../util/paths.js";
import { printDiff } from "./changes.js";
import type { Invocation } from "./command.js";
import { stderr, stdout } from "./output.js";

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command line that was given, with leave to change the folders that it left out. Values of variables may be secret. */
function widerCommand({ positionals, given }: Invocation, folders: Iterable<string>): string {
  const options = given.flatMap(({ name, value }) =>
    value === "" ? [`--${name}`] : [`--${name}`, name === "var" ? value.replace(/=.*/s, "=VALUE") : value],
  );
  const within = Array.from(folders, (folder) => ["--within", displayPath(folder)]).flat();
  return printable(["tftree", "upgrade", ...positionals, ...options, ...within].map(shellWord).join(" "));
}

function nextSteps(plan: UpgradePlan, invocation: Invocation): string[] {
  const isDryRun = invocation.has("dry-run");
  const obstacles = plan.roots.flatMap((root) => root.obstacles);
  const onlyOutside = plan.roots.filter((root) => root.obstacles.every(({ reason }) => reason === "outside"));
  const outside = new Set(
    onlyOutside.flatMap((root) => root.obstacles).flatMap(({ path }) => (path ? dirname(path) : [])),
  );
  return [
    ...(plan.changes.length > 0 && !isDryRun
      ? ["Run init and plan in each upgraded root, and read the provider's upgrade notes."]
      : []),
    ...(plan.changes.length > 0 && isDryRun ? ["To make these edits, run it again without --dry-run."] : []),
    ...(obstacles.some(({ reason }) => reason === "interface")
      ? ["Where an interface has changed, edit the call and its version by hand, and run this again."]
      : []),
    ...(outside.size > 0 ? ["To let the shared files change too, run:", `  ${widerCommand(invocation, outside)}`] : []),
  ];
}

/** With `--dry-run`, standard output is the diff alone. */
function reportChannel(invocation: Invocation): typeof stdout {
  return invocation.has("dry-run") ? stderr : stdout;
}

/** The edits, the obstacles and the warnings. They are shown before anything is written. */
export function printPlan(plan: UpgradePlan, invocation: Invocation): void {
  const channel = reportChannel(invocation);
  if (invocation.has("dry-run") && plan.changes.length > 0) {
    printDiff(plan.changes);
    channel.write("\n");
  }
  const details = paragraphs(...upgradeDetails(plan, channel));
  if (details) channel.write(`${details}\n`);
  stderr.diagnostics(plan.diagnostics);
}

/** How the roots stand, and what to do next. It comes last, so that it stays on the screen. */
export function printOutcome(plan: UpgradePlan, invocation: Invocation): void {
  const channel = reportChannel(invocation);
  const steps = nextSteps(plan, invocation);
  channel.write(paragraphs(upgradeCounts(plan, !invocation.has("dry-run"), channel), steps));
}
