// Generated Terragrunt units against Terragrunt itself. A stub stands in for the engine, so nothing is planned.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const UNITS = 500;
const MODULES = 20;
const STUB = '#!/bin/sh\ncase "$1" in -version) echo "Terraform v1.15.5" ;; output) echo "{}" ;; esac\n';

const ROOT_FILE = `locals {
  env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    provider "aws" {
      region = "\${local.env.region}"
    }
  EOT
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${path_relative_to_include()}/terraform.tfstate" }
}
inputs = { tags = yamldecode(file("tags.yaml")) }
`;

function moduleFile(index) {
  return `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.${index}" }
  }
}
variable "name" { type = string }
variable "tags" { type = map(string) }
module "label" { source = "../label" }
resource "aws_s3_bucket" "main" {
  bucket = var.name
  tags   = var.tags
}
`;
}

/** Each environment has a unit for each module, and each unit but the first comes after the first. */
function repository(units) {
  const files = new Map([
    ["root.hcl", ROOT_FILE],
    ["tags.yaml", "owner: platform\n"],
    ["modules/label/main.tf", 'resource "random_pet" "name" {}\n'],
  ]);
  for (let index = 0; index < units; index++) {
    const [environment, module] = [Math.floor(index / MODULES), index % MODULES];
    const dependency = 'dependency "base" {\n  config_path  = "../u0"\n  skip_outputs = true\n}\n';
    files.set(`modules/m${module}/main.tf`, moduleFile(module));
    files.set(`live/e${environment}/env.hcl`, `locals {\n  region = "eu-west-${(environment % 3) + 1}"\n}\n`);
    files.set(
      `live/e${environment}/u${module}/terragrunt.hcl`,
      `include "root" {\n  path = find_in_parent_folders("root.hcl")\n}
terraform {\n  source = "../../../modules//m${module}"\n}
${module > 0 ? dependency : ""}inputs = { name = "unit-${index}" }\n`,
    );
  }
  const cwd = scratchTree(files);
  execFileSync("git", ["init", "-q"], { cwd });
  return cwd;
}

export async function run() {
  const home = scratchTree({ stub: STUB });
  chmodSync(join(home, "stub"), 0o755);
  const env = { HOME: home, TG_TF_PATH: join(home, "stub"), AWS_EC2_METADATA_DISABLED: "true" };
  const ours = (words, cwd) => ({ run: shell(`exec ${TFTREE} ${words}`, { cwd }) });
  const terragrunt = (words, cwd) => ({
    label: `terragrunt ${words}`,
    needs: "terragrunt",
    run: shell(`exec terragrunt ${words}`, { cwd, env }),
  });

  const cwd = repository(UNITS);
  await compare({
    name: `roots --json on ${UNITS} units`,
    target: 2,
    ours: ours("roots --json", cwd),
    peers: [terragrunt("find --json --dependencies --reading", cwd)],
  });

  const copy = repository(UNITS);
  const prepare = () => {
    for (let index = 0; index < UNITS; index++) {
      const unit = join(copy, `live/e${Math.floor(index / MODULES)}/u${index % MODULES}`);
      rmSync(join(unit, ".terragrunt-cache"), { recursive: true, force: true });
    }
  };
  await compare({
    name: `providers -r on ${UNITS} units`,
    target: 15,
    ours: ours("providers -r", cwd),
    peers: [{ ...terragrunt("run --all --no-auto-init --non-interactive -- plan", copy), prepare }],
  });

  const large = repository(UNITS * 10);
  await compare({ name: `providers -r on ${UNITS * 10} units`, ours: ours("providers -r", large), peers: [] });
}
