import { resolve, sep } from "node:path";
import { isEmptyProviderBlock } from "../config/blocks/provider.js";
import type { Module } from "../config/module.js";
import { isWithin } from "../util/paths.js";
import { automaticVariableFiles } from "./deployments/variable-inputs.js";
import { rootsBlocksFor } from "./project/project.js";
import { repositoryOf } from "./repository/repository.js";
import type { Role, Root, RootSign } from "./root.js";

const MODULES_FOLDER = "modules";
const STATE_NAMES = ["terraform.tfstate", "terraform.tfstate.d"];

/** An empty `provider` block stands for a configuration that the caller passes. */
function configuresProvider({ providerConfigurations }: Module): boolean {
  return [...providerConfigurations.values()].some((block) => !isEmptyProviderBlock(block));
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

/**
 * What lies above the repository says nothing about it. Where there is none, the folder that was asked for stands in.
 */
function liesInModulesFolder({ files, directory, project }: Root, searched: readonly string[]): boolean {
  if (!directory.includes(`${sep}${MODULES_FOLDER}`)) return false;
  const repository = repositoryOf(files, directory);
  const tops = [
    repository.isGit ? repository.top : undefined,
    project.directory,
    files.physicalPath(resolve()),
    ...searched,
  ];
  const top = tops.find((folder) => folder && isWithin(directory, folder)) ?? "";
  return directory.slice(top.length).split(sep).includes(MODULES_FOLDER);
}

/** What the project file says of a folder. `modules` carves exceptions out of a `roots` glob, unless that is a name. */
export function projectRole({ directory, project }: Root): Role | undefined {
  const blocks = rootsBlocksFor(project, directory);
  const isException = project.modules.fits(directory) && !blocks.some(({ folders }) => folders.names(directory));
  if (blocks.length > 0 && !isException) return { kind: "root", sign: "project-file" };
  return project.modules.covers(directory) ? { kind: "library", sign: "project-file" } : undefined;
}

/** Whether a folder is deployed, judged by the folder and its module alone. */
export function roleOf(root: Root, module: Module | undefined, searched: readonly string[] = []): Role {
  const declared = projectRole(root);
  if (declared) return declared;
  if (root.kind !== "folder") return { kind: "root", sign: root.kind === "unit" ? "terragrunt" : "stack" };
  if (!module) return { kind: "undecided" };
  const sign = signOfUse(root, module);
  if (sign) return { kind: "root", sign };
  if (needsCaller(module)) return { kind: "library", sign: "configuration-aliases" };
  return liesInModulesFolder(root, searched) ? { kind: "library", sign: "modules-folder" } : { kind: "undecided" };
}
