/** In the order in which Terragrunt looks for them. */
export const UNIT_FILES = ["terragrunt.hcl.json", "terragrunt.hcl"];
export const STACK_FILE = "terragrunt.stack.hcl";
export const STACK_FOLDER = ".terragrunt-stack";
