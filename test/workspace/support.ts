import { execFileSync } from "node:child_process";
import { relative } from "node:path";
import { MemoryFileSystem, Workspace } from "../../src/index.js";

export const EMPTY = "locals {}\n";
export const BACKEND = 'terraform {\n  backend "local" {}\n}\n';

export function call(source, name = "child", more = "") {
  return `module "${name}" {\n  source = "${source}"\n${more}\n}\n`;
}

export function testRun(source) {
  return `run "setup" {\n  module {\n    source = "${source}"\n  }\n}\n`;
}

export function names(top, paths) {
  return paths.map((path) => relative(top, path.directory ?? path) || ".");
}

export function git(folder, ...args) {
  const settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
  return execFileSync("git", ["-C", folder, ...settings.flatMap((setting) => ["-c", setting]), ...args], {
    env: { PATH: process.env.PATH, HOME: "/nonexistent" },
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function commitAll(folder) {
  git(folder, "init", "-q", "-b", "main");
  git(folder, "add", "-A");
  git(folder, "commit", "-q", "--allow-empty", "-m", "change");
  return folder;
}

/** A repository at `/repo` that exists only in memory. */
export function workspaceOf(files, options = {}) {
  const entries = Object.entries<string>({ ".git/HEAD": "", ...files }).map(([name, text]) => [`/repo/${name}`, text]);
  return new Workspace("/repo", { env: {}, fileSystem: new MemoryFileSystem(Object.fromEntries(entries)), ...options });
}

export function backend(type, settings = "") {
  return `terraform {\n  backend "${type}" {\n${settings}\n  }\n}\n`;
}

export function remoteState(type, config, more = "") {
  return `data "terraform_remote_state" "other" {\n  backend = "${type}"\n  config = {\n${config}\n  }\n${more}\n}\n`;
}
