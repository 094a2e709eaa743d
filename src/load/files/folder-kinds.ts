import { isConfigurationFile, isHidden } from "../../config/file-names.js";

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

/** A file that declares the components of a Terraform Stack. `.tfstack.hcl` is its name in the first releases. */
export function isComponentFile(name: string): boolean {
  return /\.tf(?:component|stack)\.(?:hcl|json)$/.test(name) && !isHidden(name);
}

/** Any file of a Terraform Stack, also one that lists its deployments. */
export function isStackFile(name: string): boolean {
  return isComponentFile(name) || (/\.tfdeploy\.(?:hcl|json)$/.test(name) && !isHidden(name));
}

/** A file that makes its folder a module or a Stack. */
export function isModuleFile(name: string): boolean {
  return isConfigurationFile(name) || isComponentFile(name);
}

/** Whether the files of a folder make it a Terraform Stack. With `.tf` files it is read as a module. */
export function isStack(names: readonly string[]): boolean {
  return names.some(isComponentFile) && !names.some(isConfigurationFile);
}

export function isVariableFile(name: string): boolean {
  return name.endsWith(".tfvars") || name.endsWith(".tfvars.json");
}

/** A Terragrunt unit's file, in the order in which Terragrunt looks for them. */
export const UNIT_FILES = ["terragrunt.hcl.json", "terragrunt.hcl"];

export const STACK_FILE = "terragrunt.stack.hcl";

export const STACK_FOLDER = ".terragrunt-stack";

export function isTerragruntFile(name: string): boolean {
  return name === STACK_FILE || UNIT_FILES.includes(name);
}
