import { realpathSync } from "node:fs";
import { printable } from "../reports/terminal.js";
import { VERSION } from "../util/version.js";
import { didYouMean, quote } from "../util/wording.js";
import { parseInvocation } from "./arguments.js";
import { EXIT, type ExitStatus, UsageError } from "./command.js";
import { COMMANDS } from "./commands.js";
import { commandHelp, programHelp } from "./help.js";
import { stderr, stdout } from "./output.js";
import { clearProgress } from "./progress.js";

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
  const invocation = parseInvocation(rest, { ...command.options, help: { short: "h", description: "" } });
  if (!invocation.has("help")) return command.run(invocation);
  stdout.write(commandHelp(name, command));
  return EXIT.fine;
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
