import { describe, expect, test } from "vitest";
import { check, exportPlan } from "../../src/index.js";
import { afterOf, generates, repository, rootsIn, TOP, unit } from "./support.js";

/** What `check` says of the unit `app`, as `severity code`, and the details. */
function checked(app, files = {}) {
  const loader = repository({
    "app/terragrunt.hcl": app,
    "app/main.tf": "",
    "net/terragrunt.hcl": "",
    "net/main.tf": 'output "vpc_id" { value = 1 }',
    ...files,
  });
  const { diagnostics, complete } = check([`${TOP}/app`], { loader });
  const found = diagnostics.map(({ severity, code }) => `${severity} ${code}`).join(", ");
  return { found, complete, text: diagnostics.map(({ detail }) => detail).join("\n") };
}

const net = (settings = "") => `dependency "net" {\n config_path = "../net"\n ${settings}\n}\n`;
const MISSING = "warning terragrunt-missing-output";
const INVALID = "error terragrunt-invalid";

describe("an output of a dependency", () => {
  test.each([
    ["dependency.net.outputs.vpc_id", "", ""],
    ["dependency.net.outputs.vpc", "", MISSING],
    ['dependency.net.outputs["vpc"].id', "", MISSING],
    ["try(dependency.net.outputs.vpc, 1)", "", ""],
    ['lookup(dependency.net.outputs, "vpc", 1)', "", ""],
    ["false ? dependency.net.outputs.vpc : 1", "", ""],
    ["dependency.net.outputs.vpc", "mock_outputs = { vpc = 1 }", MISSING],
    [
      "dependency.net.outputs.vpc",
      'mock_outputs = { vpc = 1 }\nmock_outputs_merge_strategy_with_state = "shallow"',
      "",
    ],
    ["dependency.net.outputs.vpc", "mock_outputs = { vpc = 1 }\nskip_outputs = true", ""],
    ["dependency.net.outputs.vpc_id", "mock_outputs = { vpc = 1 }\nskip_outputs = true", "error invalid-index"],
    ["dependency.nte.outputs.vpc_id", "", "error invalid-index"],
  ])("%s with %j", (expression, settings, expected) => {
    expect(checked(`${net(settings)}inputs = { a = ${expression} }`).found).toBe(expected);
  });

  test("may be generated, or in a module that is not at hand", () => {
    const app = `${net()}inputs = { a = dependency.net.outputs.vpc }`;
    expect(checked(app, { "net/terragrunt.hcl": generates('output "vpc" { value = 1 }') }).found).toBe("");
    expect(checked(app, { "net/terragrunt.hcl": 'terraform { source = "tfr:///a/b/c" }' }).found).toBe("");
  });

  test("is checked through a file that is read", () => {
    const app =
      'locals { c = read_terragrunt_config("../app/c.hcl") }\ninputs = { a = local.c.dependency.net.outputs.vpcid }';
    expect(checked(app, { "app/c.hcl": net() })).toMatchObject({
      found: MISSING,
      text: expect.stringContaining('"vpc_id"?'),
    });
  });
});

describe("inputs", () => {
  const UNSET = "warning terragrunt-unset-variable";
  const MISSPELT = "warning terragrunt-misspelt-input";
  test.each([
    ["inputs = { subnets = 1 }", "", {}, ""],
    ["", "", {}, UNSET],
    ["inputs = { subnet = 1 }", "", {}, `${UNSET}, ${MISSPELT}`],
    ["inputs = { subnet = 1 }", "default = 1", {}, MISSPELT],
    ["inputs = { subnet = 1, subnets = 1 }", "", {}, ""],
    ["inputs = { subnets2 = 1, region = 1 }", "default = 1", {}, ""],
    ['include { path = "../root.hcl" }', "default = 1", { "root.hcl": "inputs = { subnet = 1 }" }, ""],
    ["", "sensitive = true", {}, ""],
    ["", "", { "app/terraform.tfvars": "subnets = 1" }, ""],
    ["", "", { ".github/workflows/plan.yml": "env: { TF_VAR_subnets: 1 }" }, ""],
    ['inputs = jsondecode(run_cmd("a"))', "", {}, ""],
  ])("%j for a variable with %j", (app, settings, files, expected) => {
    expect(checked(app, { "app/main.tf": `variable "subnets" { ${settings} }`, ...files }).found).toBe(expected);
  });
});

test.each([
  [net(), 'dependency "app" { config_path = "../app" }', INVALID],
  [net(), 'dependencies { paths = ["../app"] }', INVALID],
  ['dependencies { paths = ["."] }', "", INVALID],
  [net("enabled = false"), 'dependencies { paths = ["../app"] }', ""],
  [net('enabled = run_cmd("a") == ""'), 'dependencies { paths = ["../app"] }', ""],
  [net(), 'dependencies { paths = ["."] }', ""],
])("a cycle is an error of the units in it: %j, %j", (app, other, expected) => {
  expect(checked(app, { "net/terragrunt.hcl": other }).found).toBe(expected);
});

test.each([
  ["", "", INVALID],
  ["", 'terraform {\n backend "http" {}\n}', INVALID],
  ["", '# backend "local" {}', "warning terragrunt-invalid"],
  ["", 'terraform {\n backend "local" {}\n}', ""],
  ['generate = { path = "b.tf", if_exists = "error" }', "", ""],
])("remote_state with %j and the module %j", (settings, main, expected) => {
  const app = `remote_state {\n backend = "local"\n config = {}\n ${settings}\n}`;
  expect(checked(app, { "app/main.tf": main }).found).toBe(expected);
});

test.each([
  ["skip = false", "0.92.1", ""],
  ["skip = false", "1.0.6", INVALID],
  ["skip = false", "0.67", ""],
  ["skip = false", "0", ""],
  ["skip = false", "1", INVALID],
  ["skip = false", undefined, "warning terragrunt-invalid"],
  ['skip = false\nterragrunt_version_constraint = "~> 0.67.0"', undefined, ""],
  ['skip = false\nterragrunt_version_constraint = ">= 1.0"', undefined, INVALID],
  ['feature "a" { default = 1 }', "0.67.16", INVALID],
  ['feature "a" { default = 1 }', undefined, ""],
  ["input = {}", "1.0.6", `${INVALID}, warning terragrunt-unsupported`],
  ["input = {}", "9.0.0", "warning terragrunt-unsupported"],
  ['terragrunt_version_constraint = ">= 1.0"', "0.67.16", INVALID],
  [`${net()}inputs = { a = dependency.net.inputs.a }`, "1.0.6", INVALID],
])("%j under the release %s", (app, release, expected) => {
  const { found } = checked(app, release && { ".terragrunt-version": release });
  expect(found.split(", ").sort().join(", ")).toBe(expected);
});

test("a generated provider that the lock file of the source lacks is a warning", () => {
  const app = `terraform { source = "../net" }\n${generates('resource "random_id" "a" {}')}`;
  expect(checked(app, { "net/.terraform.lock.hcl": "" }).found).toContain("warning lock-missing-provider");
});

test("an error that holds only for newer releases says how to name an older one", () => {
  const files = { "app/main.tf": 'module "a" { source = "../net" }' };
  expect([checked("", files).text, checked("skip = false").text]).toEqual(
    Array(2).fill(expect.stringContaining(".terragrunt-version")),
  );
});

test("two blocks that generate one file make the answer incomplete, unless they agree", () => {
  const both = (text) => generates("locals {}") + generates(text, { name: "other" });
  expect(checked(both("# other"))).toMatchObject({ found: "warning terragrunt-generate-conflict", complete: false });
  expect(checked(both("locals {}"))).toMatchObject({ found: "", complete: true });
});

test.each([
  ["required_var_files", "warning terragrunt-missing-input"],
  ["optional_var_files", ""],
])("a missing file among %s", (name, expected) => {
  const app = `terraform {\n extra_arguments "a" {\n commands = ["plan"]\n ${name} = ["none.tfvars"]\n}\n}`;
  expect(checked(app).found).toBe(expected);
});

test.each([
  ["before_hook", "plan", "./write", 'output "a" { value = local.a }', "warning terragrunt-unknown-value"],
  ["after_hook", "init-from-module", "cp", 'output "a" { value = var.a }', "warning terragrunt-unknown-value"],
  [
    "before_hook",
    "plan",
    "./write",
    'resource "terraform_data" "a" { provider = terraform.b }',
    "warning terragrunt-unknown-value",
  ],
  [
    "before_hook",
    "plan",
    "./write",
    'variable "b" { default = 1 }\nlocals { a = var.b }\noutput "a" { value = local.a }',
    "",
  ],
  ["before_hook", "init", "./get", 'module "a" { source = "./vendored" }', "warning module-not-checked-out"],
  ["before_hook", "apply", "./write", 'output "a" { value = local.a }', "error undeclared-reference"],
  ["after_hook", "plan", "./write", 'output "a" { value = local.a }', "error undeclared-reference"],
  ["before_hook", "plan", "tflint", 'output "a" { value = local.a }', "error undeclared-reference"],
])("a %s on %s that runs %s, and %s", (type, command, program, main, expected) => {
  const app = `terraform {\n ${type} "a" {\n commands = ["${command}"]\n execute = ["${program}"]\n}\n}`;
  expect(checked(app, { "app/main.tf": main })).toMatchObject({
    found: expected,
    complete: !expected.startsWith("warning"),
  });
});

test.each([
  "inputs = { a = file(local.s) }",
  "inputs = { a = { b = 1 }[local.s] }",
  "inputs = { a = get_env(local.s) }\nterraform { source = get_env(local.s) }",
  "inputs = { a = find_in_parent_folders(local.s) }",
  "inputs = { v = local.s }",
  'dependency "a" { config_path = local.s }',
  'terraform { source = "git::https://example.com/${local.s}" }',
  generates('locals { a = { b = 1 }["${local.s}"] }\n${local.s} {}'),
])("no message shows the text of a variable file: %s", (app) => {
  const { found, text } = checked(`locals { s = jsondecode(read_tfvars_file("s.tfvars")).s }\n${app}`, {
    "app/s.tfvars": 's = "SEKRET"',
    "app/main.tf": 'variable "v" { default = "b" }\noutput "a" { value = { b = 1 }[var.v] }',
  });
  expect([found === "", text]).toEqual([false, expect.not.stringContaining("SEKRET")]);
});

test.each([
  [["cp", "../extra.tf", "."], false],
  [["sh", "-c", "echo 'locals {}' > extra.tf"], false],
  [["bash", "-ec", "tflint && sed -i s/a/b/ main.tf"], false],
  [["./render", "--out=extra.tf.json"], false],
  [["cp", "../${run_cmd()}.tofu", "."], false],
  [["tflint", "--filter=main.tf"], true],
  [["sh", "-c", "terraform fmt main.tf; cat main.tf > log.txt"], true],
  [["cp", "a.tfstate", "a.tf.bak"], true],
  [["./login"], true],
])("with a hook that runs %j, it is %s that the resources are all known", (words, complete) => {
  const hook = `before_hook "a" {\n commands = ["plan"]\n execute = ${JSON.stringify(words)}\n}`;
  const root = unit({ "app/terragrunt.hcl": `terraform {\n${hook}\n}`, "app/main.tf": "" }, "app");
  expect([root.complete, exportPlan(root).complete]).toEqual([complete, complete]);
});

const STAGE = '${get_env("STAGE", "dev")}';
const needs = (path, more = "") => `dependency "a" {\n config_path = ${path}\n ${more}\n}\n`;
test.each([
  [needs(`"../../${STAGE}/net"`), "dev/net prod/net", true],
  [needs('"../../${feature.stage.value}/net"'), "dev/net prod/net", true],
  [needs('feature.on.value ? "../../prod/db" : "../../dev/net"'), "dev/net prod/db", true],
  [needs('"../../prod/db"', "enabled = feature.on.value"), "prod/db", true],
  [`dependencies { paths = ["\${get_repo_root()}/${STAGE}/net"] }`, "dev/net prod/net", true],
  ['locals { a = read_terragrunt_config("../../dev/net/needs.hcl") }', "dev/net prod/net", true],
  [`${needs('"../../dev/net"')}inputs = { a = "${STAGE}" }`, "dev/net", true],
  [`include "a" { path = "../../${STAGE}/net/needs.hcl" }`, "dev/net", false],
  [needs('get_env("NET", "../../dev/net")'), "dev/net", false],
  [needs('"../${get_env("NAME", "other")}"'), "live/other", false],
])("a unit comes after all that other features and variables may name: %s", (text, expected, complete) => {
  const units = ["live/app", "live/other", "dev/net", "prod/net", "prod/db"];
  const { workspace } = rootsIn({
    ...Object.fromEntries(
      units.flatMap((name) => ["terragrunt.hcl", "main.tf"].map((file) => [`${name}/${file}`, ""])),
    ),
    "dev/net/needs.hcl": needs(`"../../${STAGE}/net"`, "mock_outputs = {}"),
    "live/app/terragrunt.hcl": `feature "stage" { default = "dev" }\nfeature "on" { default = false }\n${text}`,
  });
  const order = workspace.order().of(`${TOP}/live/app`);
  expect([afterOf(order).join(" "), order.complete]).toEqual([expected, complete]);
});
