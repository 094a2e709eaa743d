import { relative, resolve, sep } from "node:path";
import type { Module } from "../config/module.js";
import { isWithin } from "../util/paths.js";
import { enclosingRepository } from "./repository.js";
import type { Role, Root, RootSign } from "./root.js";
import { automaticVariableFiles } from "./variable-inputs.js";

const STATE_NAMES = ["terraform.tfstate", "terraform.tfstate.d"];

/** An empty `provider` block, or one with only an alias, stands for a configuration that the caller passes. */
function configuresProvider({ providerConfigurations }: Module): boolean {
  return [...providerConfigurations.values()].some(({ body }) => body.attributes.length + body.blocks.length > 0);
}

function signOfUse({ files, directory }: Root, module: Module): RootSign | undefined {
  if (module.backend) return "backend";
  if (module.cloud) return "cloud";
  if (!configuresProvider(module)) return undefined;
  const names = files.listOrEmpty(directory).map(({ name }) => name);
  if (automaticVariableFiles(names).length > 0) return "provider-and-variables";
  return names.some((name) => STATE_NAMES.includes(name)) ? "provider-and-state" : undefined;
}

/** No plan can be made of a module that needs a provider configuration which only a caller can pass. */
function needsCaller({ requiredProviders, providerConfigurations }: Module): boolean {
  return [...requiredProviders.values()].some(({ aliases }) =>
    aliases.some(({ name, alias }) => alias !== undefined && !providerConfigurations.has(`${name}.${alias}`)),
  );
}

/** The folders above the repository say nothing about it, and a module's examples are meant to be planned. */
function liesInModulesFolder({ files, directory, project }: Root): boolean {
  const top = enclosingRepository(files, directory) ?? (project.directory || files.physicalPath(resolve()));
  if (!isWithin(directory, top)) return false;
  const names = relative(top, directory).split(sep);
  const index = names.lastIndexOf("modules");
  return index >= 0 && !names.slice(index + 1).some((name) => /^examples?$/.test(name));
}

/** Whether a folder is deployed, judged by the folder and its module alone. */
export function roleOf(root: Root, module: Module): Role {
  const { kind, directory, project } = root;
  if (project.roots.some(({ folders }) => folders.fits(directory))) return { kind: "root", sign: "project-file" };
  if (project.modules.covers(directory)) return { kind: "library", sign: "project-file" };
  if (kind !== "folder") return { kind: "root", sign: kind === "unit" ? "terragrunt" : "stack" };
  const sign = signOfUse(root, module);
  if (sign) return { kind: "root", sign };
  if (needsCaller(module)) return { kind: "library", sign: "configuration-aliases" };
  return liesInModulesFolder(root) ? { kind: "library", sign: "modules-folder" } : { kind: "undecided" };
}
