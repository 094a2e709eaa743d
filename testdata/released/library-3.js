import { buildConfig, buildModule, parseFile, providerTypes, Source } from "tftree";

const moduleOf = (text) => buildModule([parseFile(new Source("main.tf", text))]);
const root = moduleOf('module "net" { source = "acme/net/aws" }');

const { config } = buildConfig(root, ({ source }) =>
  source.kind === "registry"
    ? { module: moduleOf('resource "aws_vpc" "main" {}'), version: "1.0.0" }
    : { status: "not-installed" },
);
console.log(providerTypes(config).join()); // registry.terraform.io/hashicorp/aws
