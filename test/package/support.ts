import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { writeTree } from "../support/folders.js";

export const tool = (name) => resolve("node_modules/.bin", name);

export function exec(program, args, cwd = ".") {
  try {
    return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch ({ stdout, stderr }) {
    throw new Error(`${program} failed:\n${`${stdout}${stderr}`.slice(-4000)}`);
  }
}

export function install(folder, what) {
  writeTree(folder, { "package.json": '{ "private": true, "type": "module" }' });
  exec("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", what], folder);
}
