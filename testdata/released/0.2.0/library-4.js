import { loadConfig, MemoryFileSystem, providerTypes } from "tftree";

const fileSystem = new MemoryFileSystem({
  "/demo/main.tf": 'module "pet" { source = "./pet" }',
  "/demo/pet/main.tf": 'resource "random_pet" "a" {}',
});
const { config } = loadConfig("/demo", { fileSystem });
console.log(providerTypes(config).join()); // registry.terraform.io/hashicorp/random
