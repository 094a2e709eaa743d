import { spawnSync } from "node:child_process";
import { Problem } from "./problem.js";

/** A hook sets these for its own repository and folder, where they would mislead a command that runs in another. */
const LOCATION_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/** What Git prints, or what it complains of. */
export function git(folder: string, ...args: string[]): string | Problem {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLES.includes(name)));
  // A file system monitor is a program that the repository's settings name.
  const { error, status, stdout, stderr } = spawnSync(
    "git",
    ["-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args],
    { env, encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "pipe"] },
  );
  if (error) return new Problem(`Git cannot be run (${error.message}). Install it, or put it on the PATH.`);
  return status === 0 ? stdout : new Problem(stderr.trim().replace(/^fatal: /, ""));
}

/** The items of output that was asked for with `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
