import { loadConfig, MemoryFileSystem, providerTypes } from "tftree";

const fileSystem = new MemoryFileSystem({
  "/repo/live/app/terragrunt.hcl": 'terraform { source = "../../modules//app" }',
  "/repo/modules/app/main.tf": 'resource "aws_vpc" "main" {}',
});
const root = loadConfig("/repo/live/app", { fileSystem });
console.log(root.kind, root.config.module.directory); // unit /repo/modules/app
console.log(providerTypes(root.config).join()); // registry.terraform.io/hashicorp/aws
