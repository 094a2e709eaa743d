import { describe, expect, test } from "vitest";
import { repository, rootsIn, SOURCE, short, TOP } from "./support.js";

const APP = "live/app/terragrunt.hcl";
const STAGE = '${get_env("STAGE", "dev")}';
const NET = 'dependency "net" { config_path = "../net" }\n';
const FILES = {
  "README.md": "",
  "conf/dev.yaml": "size: 1",
  "conf/prod.yaml": "size: 9",
  "conf/dev.tfvars": "",
  "conf/prod.tfvars": "",
  "conf/dev.hcl": 'locals { name = "small" }',
  "conf/prod.hcl": 'locals {\n name = "large"\n text = file("../text/prod.txt")\n}',
  "live/dev.hcl": "",
  "live/prod.hcl": "",
  "text/small.txt": "",
  "text/large.txt": "",
  "text/prod.txt": "",
  "text/other.txt": "",
  "modules/app/main.tf": 'variable "path" { default = "none" }\nlocals { a = fileexists(var.path) }',
  "stages/dev/main.tf": "",
  "stages/prod/main.tf": 'module "a" { source = "../../inner" }',
  "inner/main.tf": "",
  "live/net/terragrunt.hcl": 'terraform { source = "git::https://example.com/net" }',
};

/** Those of the paths whose change lists live/app. */
function reaching(files, paths) {
  const { workspace } = rootsIn({ ...FILES, ...files });
  const lists = (path) =>
    workspace.affected([`${TOP}/${path}`]).roots.some(({ directory }) => short(directory) === "live/app");
  return paths.filter(lists);
}

test.each([
  [`inputs = yamldecode(file("../../conf/${STAGE}.yaml"))`, "conf/prod.yaml", "conf/prod.hcl"],
  [`inputs = yamldecode(file(format("../../conf/%s.yaml", lower(get_env("STAGE", "dev")))))`, "conf/prod.yaml"],
  [`inputs = { a = file("\${get_repo_root()}/conf/\${get_env("STAGE")}.yaml") }`, "conf/prod.yaml"],
  ['inputs = { a = file(get_env("FILE", "../../conf/dev.yaml")) }', "conf/prod.yaml", "conf/prod.hcl"],
  ['feature "s" { default = "dev" }\ninputs = { a = file("../../conf/${feature.s.value}.yaml") }', "conf/prod.yaml"],
  [
    'feature "s" { default = false }\ninputs = { a = file(feature.s.value ? "../../text/large.txt" : "../../text/small.txt") }',
    "text/large.txt",
  ],
  [
    `locals { sizes = { dev = "small", prod = "large" } }\ninputs = { a = file("../../text/\${local.sizes["${STAGE}"]}.txt") }`,
    "text/large.txt",
  ],
  [`locals { c = read_terragrunt_config("../../conf/${STAGE}.hcl") }`, "conf/prod.hcl", "conf/prod.yaml"],
  [`locals { c = read_terragrunt_config("../../conf/${STAGE}.hcl") }`, "text/prod.txt"],
  [
    `locals { c = read_terragrunt_config("../../conf/${STAGE}.hcl") }\ninputs = { a = file("../../text/\${local.c.locals.name}.txt") }`,
    "text/large.txt",
  ],
  [`locals { c = read_terragrunt_config(find_in_parent_folders("${STAGE}.hcl")) }`, "live/prod.hcl", "conf/prod.hcl"],
  [`include "a" { path = "../../conf/${STAGE}.hcl" }`, "conf/prod.hcl"],
  [`include "a" { path = "../../conf/${STAGE}.hcl" }`, "text/prod.txt"],
  [`inputs = jsondecode(read_tfvars_file("../../conf/${STAGE}.tfvars"))`, "conf/prod.tfvars", "conf/prod.yaml"],
  [`inputs = { a = sops_decrypt_file("../../conf/${STAGE}.yaml") }`, "conf/prod.yaml"],
  [`inputs = { path = "\${get_repo_root()}/conf/${STAGE}.yaml" }`, "conf/prod.yaml"],
  [`${NET}inputs = { a = [for k in dependency.net.outputs.ids : file("../../text/large.txt")] }`, "text/large.txt"],
  [
    `${NET}inputs = { a = "%{ for k in dependency.net.outputs.ids }\${file("../../conf/\${k}.yaml")}%{ endfor }" }`,
    "conf/prod.yaml",
  ],
  [`${NET}inputs = { a = templatefile("../../text/large.txt", dependency.net.outputs) }`, "text/large.txt"],
  ['locals { a = mark_glob_as_read("../../conf/*.yaml") }', "conf/new.yaml", "conf/prod.hcl"],
  ['locals { a = fileset("../../conf", "*.yaml") }', "conf/new.yaml", "conf/prod.hcl"],
  ['locals { a = try(file(find_in_parent_folders("none")), 1) }', "live/none"],
])("a unit reads what it may read in any run: %s", (text, read, ...others) => {
  const unread = ["README.md", "text/other.txt", ...others];
  expect(reaching({ [APP]: SOURCE + text }, [read, ...unread])).toEqual([read]);
});

test.each([
  [`source = "../..//stages/${STAGE}"`, "stages/prod/main.tf"],
  [`source = "../..//stages/${STAGE}"`, "inner/main.tf"],
  [
    `source = get_env("STAGE") == "prod" ? "git::https://example.com/a?ref=${STAGE}" : "../..//stages/prod"`,
    "inner/main.tf",
  ],
  [
    `extra_arguments "a" {\n commands = ["plan"]\n required_var_files = ["\${get_repo_root()}/conf/${STAGE}.tfvars"]\n}`,
    "conf/prod.tfvars",
  ],
  [
    `extra_arguments "a" {\n commands = ["plan"]\n arguments = ["-var-file=../../conf/${STAGE}.tfvars"]\n}`,
    "conf/prod.tfvars",
  ],
  [`before_hook "a" {\n commands = ["plan"]\n execute = ["cat", "../../conf/${STAGE}.yaml"]\n}`, "conf/prod.yaml"],
])("and so do its settings: %s", (text, read) => {
  const files = { [APP]: `terraform {\n${text}\n}`, "live/app/main.tf": "" };
  expect(reaching(files, [read, "README.md", "text/other.txt"])).toEqual([read]);
});

test.each([
  `${SOURCE}inputs = { a = file(run_cmd("a")) }`,
  'terraform { source = run_cmd("a") }',
  'include { path = run_cmd("a") }',
])("a unit with a path that may lead anywhere is always listed: %s", (text) => {
  expect(reaching({ [APP]: text }, ["README.md"])).toEqual(["README.md"]);
});

describe("a change to a stack reaches the units that get something else", () => {
  const STACK = "live/terragrunt.stack.hcl";
  const files = {
    "units/u/terragrunt.hcl": "inputs = values",
    "units/u/main.tf": "",
    "units/v/terragrunt.hcl": "inputs = values",
    "live/env.hcl": "locals { size = 1 }",
    [STACK]: `locals {
        prefix = get_env("PREFIX", "x")
        shared = "one"
      }
      unit "a" {
        source = "../units/u"
        path   = "a"
        values = { n = 1, big = local.prefix == "prod" ? 8 : 2 }
      }
      unit "b" {
        source = "../units/u/"
        path   = "b"
        values = { n = 2 }
        autoinclude {
          inputs = { s = local.shared, t = "t" }
        }
      }`,
  };
  test.each([
    ["n = 1", "n = 3", ["a"]],
    ["? 8", "? 9", ["a"]],
    ['"PREFIX", "x"', '"PREFIX", "y"', ["a"]],
    ['"one"', '"two"', ["b"]],
    ['"t" }', '"u" }', ["b"]],
    ["units/u/", "units/v/", ["b"]],
    ["locals {", "# A comment\nlocals {", []],
  ])("%s to %s", (from, to, names) => {
    const { workspace } = rootsIn({ ...files, [STACK]: files[STACK].replace(from, to) });
    const { roots } = workspace.affected([`${TOP}/${STACK}`], { before: repository(files).options.fileSystem });
    expect(roots.map(({ directory }) => short(directory))).toEqual(
      names.map((name) => `live/.terragrunt-stack/${name}`),
    );
  });
});
