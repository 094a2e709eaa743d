import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { globSync } from "fast-glob";
import { check, loadConfig } from "../../../src/index.js";
import { filesBelow } from "../memory.js";

/** The releases whose verdicts are recorded. */
const RELEASES = { terraform: "1.15.5", opentofu: "1.11.5" };

/** The errors that `check` finds in a root that is deployed as it stands. */
export function errorsIn(files: Record<string, string>, engine, root = ".") {
  const tree = { ".tftree.hcl": `roots "${root}" {\n  workspaces = ["default"]\n}\n`, ...files };
  const fileSystem = filesBelow("/repo", tree);
  const { diagnostics } = check(`/repo/${root}`, { env: {}, fileSystem, engine, engineVersion: RELEASES[engine] });
  // The stand-in answers to any provider's name, so the engine never meets a wrong one.
  return diagnostics.filter(({ severity, code }) => severity === "error" && code !== "provider-source-mismatch");
}

/** The files of a root on the disk and of its local modules, and the root's place among them. */
export function treeAt(folder) {
  const folders = [...new Set(Array.from(loadConfig(folder).config, ({ module }) => module.directory))].filter(Boolean);
  let top = folder;
  while (!folders.every((one) => `${one}${sep}`.startsWith(`${top}${sep}`))) top = dirname(top);
  const files = {};
  for (const cwd of folders) {
    const others = globSync("**", { cwd, deep: 4, ignore: ["**/*.{tf,md,png,svg,tftest.hcl,tfvars}"] });
    for (const path of [...globSync(["*.tf", "terraform.tfvars", "*.auto.tfvars"], { cwd }), ...others])
      files[relative(top, join(cwd, path))] = readFileSync(join(cwd, path), "utf8");
  }
  return { files, root: relative(top, folder) || "." };
}
