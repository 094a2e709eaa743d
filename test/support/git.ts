import { execFileSync } from "node:child_process";
import { tempTree } from "./folders.js";

export function git(folder, ...args) {
  const settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
  return execFileSync("git", ["-C", folder, ...settings.flatMap((setting) => ["-c", setting]), ...args], {
    env: { PATH: process.env.PATH, HOME: "/nonexistent" },
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Commits all that a folder holds, and first makes it a repository if need be. */
export function commitAll(folder) {
  git(folder, "init", "-q", "-b", "main");
  git(folder, "add", "-A");
  git(folder, "commit", "-q", "--allow-empty", "-m", "change");
  return folder;
}

/** A Git repository with these files committed. */
export const repository = (files) => commitAll(tempTree(files));
