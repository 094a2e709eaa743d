import { execFileSync } from "node:child_process";
import { tempTree } from "../support/folders.js";

const SETTINGS = ["user.name=test", "user.email=test@example.test", "protocol.file.allow=always"];

/** Runs Git with none of the user's settings. */
export function git(folder, ...args) {
  const env = { PATH: process.env.PATH, HOME: "/nonexistent", GIT_CONFIG_NOSYSTEM: "1" };
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...settings, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

export function commit(folder) {
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--allow-empty", "--message", "change");
}

/** A repository with these files committed, removed when the test ends. */
export function repository(files) {
  const folder = tempTree(files);
  git(folder, "init", "--quiet", "--initial-branch", "main");
  commit(folder);
  return folder;
}
