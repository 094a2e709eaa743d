import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { afterOf, findings, generates, inputsOf, rootsIn, SOURCE, short, TOP } from "./support.js";

const ALIASED = 'resource "aws_a" "a" { provider = aws.west }';

test("a shared parent, a source and text for generated files are no roots", () => {
  const { roots, workspace } = rootsIn({
    "live/terragrunt.hcl": `${generates('provider "aws" { alias = "west" }')}
      generate "b" {
        path      = "b.tf"
        if_exists = "error"
        contents  = "\${file("variables.tf")}\${file("../text/b.tf")}"
      }`,
    "live/variables.tf": 'variable "a" {}\n',
    "text/b.tf": "locals { b = var.a }\n",
    "live/app/terragrunt.hcl": `include { path = find_in_parent_folders() }\n${SOURCE}`,
    "live/old/terragrunt.hcl": "# nothing",
    "modules/app/main.tf": `terraform {\n backend "s3" {}\n}\n${ALIASED}`,
    "modules/app/.boilerplate/terragrunt.hcl": "{{ template }}",
    "modules/unused/main.tf": ALIASED,
    "plain/main.tf": "",
  });
  expect(roots).toEqual(["live/app", "plain"]);
  expect(check(workspace.entryPoints(), { loader: workspace.loader }).valid).toBe(true);
});

test("a module that a unit may use is no root", () => {
  const source = 'get_env("STAGE") == "prod" ? "git::https://example.com/a//b" : "../../aws//app"';
  const { roots } = rootsIn({
    "live/app/terragrunt.hcl": `terraform { source = ${source} }`,
    "aws/app/main.tf": ALIASED,
  });
  expect(roots).toEqual(["live/app"]);
});

test("a module that only a unit's own or generated files call is no root", () => {
  const { roots } = rootsIn({
    "live/app/terragrunt.hcl": `terraform { source = "../..//aws/app" }\n${generates('module "a" { source = "../a" }')}`,
    "live/app/own/main.tf": "",
    "aws/app/main.tf": 'module "own" { source = "./own" }',
    "aws/a/main.tf": "",
  });
  expect(roots).toEqual(["live/app"]);
});

test("a plain root comes after the unit whose remote_state it reads", () => {
  const { workspace } = rootsIn({
    "live/net/terragrunt.hcl":
      'remote_state {\n backend = "s3"\n config = { bucket = "b", key = "${basename(get_terragrunt_dir())}.tfstate" }\n}',
    "live/net/main.tf": 'terraform {\n backend "s3" {}\n}',
    "plain/main.tf":
      'data "terraform_remote_state" "a" {\n backend = "s3"\n config = { bucket = "b", key = "net.tfstate" }\n}',
  });
  expect(afterOf({ after: workspace.order().after(`${TOP}/plain`) })).toEqual(["live/net"]);
});

describe("stacks", () => {
  const component = (type, name, source, more = "") =>
    `${type} "${name}" {\n source = "${source}"\n path = "${name}"\n ${more}\n}\n`;
  const CATALOG = {
    "units/net/terragrunt.hcl": "inputs = { name = values.name, size = try(values.size, 1) }",
    "units/net/main.tf": "",
    "units/app/terragrunt.hcl": `dependency "net" { config_path = "../net" }
      inputs = { env = file(find_in_parent_folders("env.txt")), own = file("own.txt"), at = get_path_from_repo_root() }`,
    "units/app/own.txt": "own",
    "units/app/main.tf": "",
    "units/unused/terragrunt.hcl": "inputs = { a = values.a }",
    "live/env.txt": "prod",
  };

  test("are expanded in memory, and paths start where the units would be generated", () => {
    const { roots, workspace } = rootsIn({
      ...CATALOG,
      "live/terragrunt.stack.hcl": `locals { name = "a" }
        ${component("unit", "net", "../units/net", "values = { name = local.name }")}${component("unit", "app", "../units/app")}`,
      "live/.terragrunt-stack/net/terragrunt.hcl": "stale = true",
    });
    expect(roots).toEqual(["live/.terragrunt-stack/app", "live/.terragrunt-stack/net"]);
    const [app, net] = workspace.loadRoots();
    expect([findings(app), findings(net)]).toEqual([[], []]);
    expect(inputsOf(net)).toEqual({ name: "a", size: 1 });
    expect(inputsOf(app)).toEqual({ env: "prod", own: "own", at: "live/.terragrunt-stack/app" });
    expect([afterOf(app), short(app.lockFilePath)]).toEqual([
      ["live/.terragrunt-stack/net"],
      "units/app/.terraform.lock.hcl",
    ]);
    expect(app.workingFolder.reads?.map(short)).toEqual(
      expect.arrayContaining(["live/terragrunt.stack.hcl", "units/app/own.txt"]),
    );
  });

  test("nest, pass values down, and may lie beside the stack file", () => {
    const { roots, workspace } = rootsIn({
      ...CATALOG,
      "stacks/base/terragrunt.stack.hcl": component("unit", "net", "${get_repo_root()}/units/net", "values = values"),
      "live/terragrunt.stack.hcl": component(
        "stack",
        "base",
        "../stacks/base",
        'values = { name = "b" }\nno_dot_terragrunt_stack = true',
      ),
    });
    expect(roots).toEqual(["live/base/.terragrunt-stack/net"]);
    expect(workspace.loadRoots().map(inputsOf)).toEqual([{ name: "b", size: 1 }]);
  });

  test("with a remote source are incomplete until they are fetched, since a generated copy may be outdated", () => {
    const files = {
      "live/terragrunt.stack.hcl": component(
        "unit",
        "net",
        "git::https://example.com/a//net",
        'values = { name = "c" }',
      ),
    };
    const { roots, workspace } = rootsIn(files);
    expect([roots, findings(workspace)]).toEqual([[], ["terragrunt-stack-not-generated live/terragrunt.stack.hcl:2"]]);
    const generated = rootsIn({
      ...files,
      "live/.terragrunt-stack/net/terragrunt.hcl": CATALOG["units/net/terragrunt.hcl"],
      "live/.terragrunt-stack/net/main.tf": "",
    }).workspace;
    expect([findings(generated), generated.loadRoots().map(inputsOf)]).toEqual([
      findings(workspace),
      [{ name: "c", size: 1 }],
    ]);
    expect(generated.loadRoots()[0].complete).toBe(false);
  });

  test("with a block that tftree does not know make that unit incomplete, and no other", () => {
    const stack =
      component("unit", "net", "../units/net", 'values = { name = "a" }') +
      component("unit", "app", "../units/app", "future {}");
    const { workspace } = rootsIn({ ...CATALOG, "live/terragrunt.stack.hcl": stack });
    expect(workspace.loadRoots().map(({ complete }) => complete)).toEqual([false, true]);
  });

  test("that hold themselves are refused", () => {
    const twice = ["a", "b", "c"].map((name) => component("stack", name, `${TOP}/loop`)).join("");
    const { workspace } = rootsIn({ "loop/terragrunt.stack.hcl": twice, "live/terragrunt.stack.hcl": twice });
    expect(workspace.diagnostics.map(({ severity }) => severity)).toContain("error");
  });

  test("are no roots themselves, and say so", () => {
    const { workspace } = rootsIn({
      ...CATALOG,
      "live/terragrunt.stack.hcl": component("unit", "app", "../units/app"),
    });
    expect(workspace.loader.loadConfig(`${TOP}/live`).diagnostics.map(({ detail }) => detail)).toEqual([
      expect.stringContaining("Pass -r"),
    ]);
  });
});
