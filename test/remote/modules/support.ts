import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { installModules } from "../../../src/remote/install.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { git as gitIn } from "../../support/git.js";
import { tempRegistry } from "../../support/registry.js";

export function call(name, source, version?) {
  return `module "${name}" {\n  source = "${source}"\n${version ? `  version = "${version}"\n` : ""}}\n`;
}

export function needs(constraints) {
  const entries = Object.entries(constraints).map(([name, version]) => `    ${name} = { version = "${version}" }\n`);
  return `terraform {\n  required_providers {\n${entries.join("")}  }\n}\n`;
}

/** A registry, an environment that knows only that, and `get`, which installs one root. */
export async function setUp(options = {}) {
  const registry = await tempRegistry(options);
  const env = { PATH: process.env.PATH, HOME: tempTree(), ...registry.env };
  const get = async (root, more = {}) =>
    (await installModules([root], { retryCount: 0, ...more, env: { ...env, ...more.env } }))[0];
  return { registry, env, get };
}

export function rootWith(...blocks) {
  return tempTree({ "main.tf": blocks.join("") });
}

export function installed(root, path = "") {
  return join(root, ".terraform/modules", path);
}

export function read(root, path) {
  return readFileSync(installed(root, path), "utf8");
}

export function records(root) {
  return Object.fromEntries(JSON.parse(read(root, "modules.json")).Modules.map((record) => [record.Key, record]));
}

export function codes({ diagnostics }) {
  return diagnostics.map(({ code }) => code);
}

/** The text of each file below a folder, by path. */
export function snapshot(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => lstatSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}

/** A real repository. `commit` gives the commit's id. */
export function gitRepository() {
  const folder = tempTree();
  const git = (...args) => gitIn(folder, ...args).trim();
  git("init", "--initial-branch=main");
  const commit = (files) => {
    writeTree(folder, files);
    git("add", "--all");
    git("commit", "--message=change");
    return git("rev-parse", "HEAD");
  };
  return { folder, source: `git::file://${folder}`, git, commit };
}
