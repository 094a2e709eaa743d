import { childPath } from "../../util/paths.js";
import type { Files } from "../files.js";
import { lookUpwards } from "../repository/repository.js";

// Every run loads this file, and only a run that meets one of these names loads the rest of the folder.

/** In the order in which Terragrunt looks for them. */
export const UNIT_FILES = ["terragrunt.hcl.json", "terragrunt.hcl"];
export const STACK_FILE = "terragrunt.stack.hcl";
export const STACK_FOLDER = ".terragrunt-stack";

export function isTerragruntFile(name: string): boolean {
  return name === STACK_FILE || UNIT_FILES.includes(name);
}

/** Whether a folder has one of Terragrunt's files, or lies where a stack may generate one. */
export function mayBeUnit(files: Files, directory: string): boolean {
  const stackFileIn = (folder: string, names: readonly string[]): string | undefined =>
    names.includes(STACK_FILE) ? childPath(folder, STACK_FILE) : undefined;
  return (
    files.namesIn(directory).some(isTerragruntFile) ||
    lookUpwards(files, "terragrunt-stack", directory, stackFileIn) !== undefined
  );
}
