import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { toJsonText, Workspace } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { run, tftree } from "../support/programs.js";

/** Stands in for the engine, and says where and with which variables Terragrunt would plan. */
const STUB = `#!/bin/sh
case "$1" in
  -version) echo "Terraform v1.15.5" ;;
  output) echo "{}" ;;
  plan) "${process.execPath}" -p 'JSON.stringify({ cwd: process.cwd(), env: process.env })' ;;
esac
`;

const needs = (name, version) =>
  `terraform {\n  required_providers {\n    ${name} = { source = "hashicorp/${name}", version = "${version}" }\n  }\n}\n`;
const after = (name) => `dependency "${name}" {\n  config_path = "../${name}"\n  skip_outputs = true\n}\n`;
const ROOT = 'include "root" { path = find_in_parent_folders("root.hcl") }\n';

/** No file starts a program, names a remote source or has a cloud backend, so Terragrunt can safely run them all. */
const REPOSITORY = {
  "root.hcl": `
    locals {
      env     = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
      regions = { a = "eu-1", b = "us-1" }
    }
    generate "providers" {
      path      = "providers_override.tf"
      if_exists = "overwrite"
      contents  = <<-EOT
        terraform {
          required_providers {
            random = { source = "hashicorp/random", version = "\${local.env.random}" }
          }
        }
      EOT
    }
    generate "aliases" {
      path      = "aliases.tf"
      if_exists = "skip"
      contents  = templatefile("aliases.tpl", { regions = local.regions })
    }
    inputs = {
      path  = path_relative_to_include()
      back  = path_relative_from_include()
      tags  = { env = local.env.name, owner = "all" }
      zones = ["a"]
      stage = get_env("STAGE", "none")
    }`,
  "aliases.tpl":
    '%{ for name, region in regions ~}\nprovider "null" {\n  alias = "${name}" # ${region}\n}\n%{ endfor ~}\n',
  "live/env.hcl": 'locals {\n  name = "prod"\n  random = "~> 3.6"\n}\n',
  "live/sizes.tfvars": "sizes = { small = 1.5 }\n",
  "live/net/terragrunt.hcl": `${ROOT}terraform { source = "../../modules//net" }\ninputs = { tags = { owner = "net" } }`,
  "live/app/terragrunt.hcl": `
    include "root" {
      path           = find_in_parent_folders("root.hcl")
      merge_strategy = "deep"
      expose         = true
    }
    feature "big" { default = true }
    terraform {
      source            = "\${get_repo_root()}/modules//app"
      exclude_from_copy = ["left_out.tf"]
      extra_arguments "more" {
        commands = get_terraform_commands_that_need_vars()
        env_vars = { TF_VAR_stage = "extra" }
      }
    }
    ${after("net")}
    dependencies { paths = ["../bare"] }
    inputs = merge(jsondecode(read_tfvars_file("../sizes.tfvars")), {
      tags   = { owner = "app" }
      zones  = ["b"]
      count  = feature.big.value ? 3 : 1
      region = include.root.locals.regions.a
    })`,
  "live/app/versions.tf": needs("tls", "4.0.6"),
  "live/app/left_out.tf": 'resource "http_thing" "a" {}\n',
  "live/app/local/main.tf": needs("time", ">= 0.9"),
  "live/bare/terragrunt.hcl": `${ROOT}
    dependency "net" {
      config_path  = "../net"
      skip_outputs = true
      mock_outputs = { id = "mock" }
    }
    dependency "off" {
      config_path = "../none"
      enabled     = false
    }
    inputs = {
      outputs = [dependency.net.outputs.id, try(dependency.off.outputs.id, "none")]
      checks  = [for c in [">= 1.0.0", ">= 1.2.3-rc1", "1.2.3", "!= 1.2.3", "< 2.0.0"] : constraint_check("1.2.3-rc2", c)]
    }`,
  "live/bare/main.tf": needs("local", "2.5.1"),
  "live/bare/aliases.tf": "",
  "live/shop/terragrunt.stack.hcl": ["db", "web"]
    .map((name) => `unit "${name}" {\n source = "../../units/${name}"\n path = "${name}"\n values = { size = 2 }\n}\n`)
    .join(""),
  "live/wired/terragrunt.stack.hcl": `
    locals { name = "first" }
    unit "db" {
      source = "../../units/db"
      path   = "db"
      values = { size = 1 }
    }
    unit "replica" {
      source = "../../units/db"
      path   = "more/replica"
      values = { size = 2 }
      autoinclude {
        dependency "db" {
          config_path  = unit.db.path
          skip_outputs = true
          mock_outputs = { id = "mock" }
        }
        inputs = { size = 3, of = "\${local.name}-\${dependency.db.outputs.id}" }
      }
    }`,
  "units/db/terragrunt.hcl": `${ROOT}terraform { source = "\${get_repo_root()}/modules//net" }\ninputs = values`,
  "units/web/terragrunt.hcl": `${ROOT}${after("db")}inputs = { size = values.size + 1 }`,
  "units/web/main.tf": needs("archive", "~> 2.0"),
  "modules/net/main.tf": `${needs("random", ">= 2.0")}resource "null_resource" "a" { provider = null.b }\n`,
  "modules/app/versions.tf": needs("hidden", "1.0.0"),
  "modules/app/main.tf": 'module "net" { source = "../inner" }\nmodule "local" { source = "./local" }\n',
  "modules/inner/main.tf": needs("random", "< 3.8"),
};

/** The lines of a drawn tree, each with the modules above it, in no particular order. */
function branchesOf(drawing) {
  const above: string[] = [];
  const lines = drawing.split("\n").filter((line) => line.includes("── "));
  return lines
    .map((line) => {
      const [indent, label] = line.split("── ");
      above.splice((indent.length - 1) / 4, Infinity, label.trim());
      return above.join(" > ");
    })
    .sort();
}

test("units, edges, inputs and provider trees are those of Terragrunt and the engine", {
  timeout: 120_000,
}, async () => {
  const ours = tempTree(REPOSITORY);
  const theirs = tempTree(REPOSITORY);
  const home = tempTree({ stub: STUB });
  chmodSync(join(home, "stub"), 0o755);
  for (const cwd of [ours, theirs]) await run("git", ["init", "-q"], { cwd });
  const terragrunt = async (cwd, ...args) => {
    const env = {
      HOME: home,
      TG_TF_PATH: join(home, "stub"),
      AWS_EC2_METADATA_DISABLED: "true",
      TG_EXPERIMENT: "stack-dependencies",
    };
    const result = await run("terragrunt", args, { cwd, env });
    expect(result.status, result.stderr).toBe(0);
    return result.stdout;
  };

  await terragrunt(theirs, "stack", "generate");
  const found = JSON.parse(await terragrunt(theirs, "find", "--json", "--dependencies"));
  const units = found.filter(({ type, path }) => type === "unit" && !path.startsWith("units/"));
  const roots = new Workspace(ours, { env: {} }).loadRoots();
  expect(roots).toHaveLength(7);
  expect(
    Object.fromEntries(
      roots.map((root) => [
        relative(ours, root.directory),
        root.after.map(({ directory }) => relative(ours, directory)).sort(),
      ]),
    ),
  ).toEqual(Object.fromEntries(units.map(({ path, dependencies = [] }) => [path, dependencies.sort()])));

  for (const root of roots) {
    const path = relative(ours, root.directory);
    expect([root.diagnostics, root.complete], path).toEqual([[], true]);
    const planned = await terragrunt(join(theirs, path), "run", "--no-auto-init", "--tf-forward-stdout", "--", "plan");
    const { cwd, env } = JSON.parse(planned);

    const { defaults = [], environment = [] } = root.workingFolder;
    const inputs = [...defaults, ...environment].map(([name, input]) => [
      `TF_VAR_${name}`,
      "text" in input ? input.text : "value" in input && toJsonText(input.value),
    ]);
    expect(Object.fromEntries(inputs), path).toEqual(
      Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("TF_VAR_"))),
    );

    expect((await run("terraform", ["get"], { cwd })).status, path).toBe(0);
    const engine = await run("terraform", ["providers", "-no-color"], { cwd });
    expect(engine.status, engine.stderr).toBe(0);
    expect(branchesOf((await tftree(["providers", path], { cwd: ours })).stdout), path).toEqual(
      branchesOf(engine.stdout),
    );
  }
});
