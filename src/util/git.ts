import { spawnSync } from "node:child_process";
import type { Environment } from "./environment.js";
import { Problem } from "./problem.js";
import { type ProgramResult, runProgram } from "./program.js";

/** A hook sets these for its own repository and folder, where they would mislead a command that runs in another. */
const REPOSITORY_VARIABLES = [
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_COMMON_DIR",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_NAMESPACE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
];

/** A file system monitor and an `ext::` address each name a program, and a repository's settings may give either. */
const SAFE_SETTINGS = ["-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never"];

function gitEnvironment(env: Environment): Environment {
  const inherited = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.includes(name));
  // Nobody sees a prompt, since Git's output is captured.
  return { GIT_TERMINAL_PROMPT: "0", ...Object.fromEntries(inherited) };
}

/** What Git prints when it is given `input`, or what it complains of. For commands that only read a local repository. */
export function gitBytes(folder: string, args: readonly string[], input = ""): Uint8Array | Problem {
  const { error, status, stdout, stderr } = spawnSync(
    "git",
    ["-C", folder, "--no-optional-locks", ...SAFE_SETTINGS, ...args],
    { env: gitEnvironment(process.env), input, maxBuffer: Infinity },
  );
  if (status === 0) return stdout;
  if (error && status === null) {
    return new Problem(`Git cannot be run (${error.message}). Install it, or put it on the PATH.`);
  }
  const complaint = stderr.toString().trim() || `Git ended with status ${status}.`;
  return new Problem(complaint.replace(/^fatal: /, ""));
}

/** The same as text, with no input. */
export function git(folder: string, ...args: string[]): string | Problem {
  const output = gitBytes(folder, args);
  return output instanceof Problem ? output : new TextDecoder().decode(output);
}

/** Runs a command that may wait for a server, and stops it once it falls silent. */
export function runGit(args: readonly string[], options: Parameters<typeof runProgram>[2]): Promise<ProgramResult> {
  return runProgram("git", [...SAFE_SETTINGS, ...args], { ...options, env: gitEnvironment(options.env) });
}

/** The items of output that was asked for with `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
