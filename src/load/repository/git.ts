// The only place where Git is started.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import type { Environment } from "../../util/program.js";
import { type ProgramResult, runProgram } from "../../util/program.js";
import { Problem } from "../../util/wording.js";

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

/**
 * Git takes any folder with HEAD, objects/ and refs/ for a repository, and runs the filters of a `config` there. A pull
 * request can add all of those, but never `.git`. So `top` must be a folder with `.git`, or one of tftree's own, and
 * Git may look no further.
 */
function invocation(top: string, args: readonly string[], env: Environment) {
  const inherited = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.includes(name));
  return {
    args: ["-C", top, ...SAFE_SETTINGS, ...args],
    // Nobody sees a prompt, since Git's output is captured.
    env: { GIT_TERMINAL_PROMPT: "0", ...Object.fromEntries(inherited), GIT_CEILING_DIRECTORIES: dirname(top) },
    // Windows looks for git.exe in the working directory first.
    cwd: dirname(process.execPath),
  };
}

/** What Git prints when it is given `input`, or what it complains of. For commands that only read a working tree. */
export function gitBytes(top: string, command: readonly string[], input = ""): Uint8Array | Problem {
  // If `.git` is damaged, Git must not fall back on the tracked files beside it.
  const reading = ["--no-optional-locks", "-c", "safe.bareRepository=explicit", ...command];
  const { args, ...options } = invocation(top, reading, process.env);
  const { error, status, stdout, stderr } = spawnSync("git", args, { ...options, input, maxBuffer: Infinity });
  if (status === 0) return stdout;
  if (error && status === null) {
    return new Problem(`Git cannot be run (${error.message}). Install it, or put it on the PATH.`);
  }
  const complaint = stderr.toString().trim() || `Git ended with status ${status}.`;
  return new Problem(complaint.replace(/^fatal: /, ""));
}

/** The same as text, with no input. */
export function git(top: string, ...command: string[]): string | Problem {
  const output = gitBytes(top, command);
  return output instanceof Problem ? output : new TextDecoder().decode(output);
}

/** The paths that `git ls-files` lists, from the top and with `/`. */
export function listFiles(top: string, ...options: string[]): string[] | Problem {
  const output = git(top, "ls-files", "-z", ...options);
  return output instanceof Problem ? output : output.split("\0").slice(0, -1);
}

/** Runs a command that may wait for a server, and stops it once it falls silent. */
export function runGit(
  top: string,
  command: readonly string[],
  options: { env: Environment; silentSeconds: number; signal?: AbortSignal | undefined },
): Promise<ProgramResult> {
  const { args, ...place } = invocation(top, command, options.env);
  return runProgram("git", args, { ...options, ...place });
}
