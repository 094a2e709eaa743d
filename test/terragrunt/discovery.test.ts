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

test("a folder whose files a hook copies into a unit is no root", () => {
  const hook = 'before_hook "a" {\n commands = ["plan"]\n execute = ["sh", "-c", "cp ../../shared/a.tf ."]\n}';
  const files = { "live/app/terragrunt.hcl": `terraform {\n${hook}\n}`, "live/app/main.tf": "", "shared/a.tf": "" };
  expect(rootsIn(files).roots).toEqual(["live/app"]);
});

test("a root whose file a hook only looks at stays a root", () => {
  const hook = 'before_hook "a" {\n commands = ["plan"]\n execute = ["checkov", "--file", "../../net/main.tf"]\n}';
  const files = { "live/app/terragrunt.hcl": `terraform {\n${hook}\n}`, "live/app/main.tf": "", "net/main.tf": "" };
  expect(rootsIn(files).roots).toEqual(["live/app", "net"]);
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

test.each([
  ["has a source", SOURCE, true],
  [
    "has a source that only its includers can use",
    'terraform { source = "../../modules//${path_relative_to_include()}" }',
    false,
  ],
  ["needs a file that only its includers find", `${SOURCE}locals { a = find_in_parent_folders("env.hcl") }`, false],
  ["has no module", "inputs = { a = 1 }", false],
])("a unit that another includes, and that %s", (_, text, isUnit) => {
  const { roots } = rootsIn({
    "live/blue/terragrunt.hcl": text,
    "live/green/terragrunt.hcl": `include { path = "../blue/terragrunt.hcl" }\n${SOURCE}`,
    "modules/app/main.tf": "",
  });
  expect(roots).toEqual(isUnit ? ["live/blue", "live/green"] : ["live/green"]);
});

test("a unit whose module is wholly generated stays one with a unit below it", () => {
  const files = {
    "live/terragrunt.hcl": generates('resource "terraform_data" "a" {}'),
    "live/app/terragrunt.hcl": SOURCE,
  };
  expect(rootsIn({ ...files, "modules/app/main.tf": "" }).roots).toEqual(["live", "live/app"]);
});

test.each([
  ['exclude {\n if = true\n actions = ["all"]\n}', false],
  ['locals { off = true }\nexclude {\n if = local.off\n actions = ["plan", "apply"]\n}', false],
  ["skip = true", false],
  ['exclude {\n if = true\n actions = ["destroy"]\n}', true],
  ['exclude {\n if = false\n actions = ["all"]\n}', true],
  ['feature "off" { default = true }\nexclude {\n if = feature.off.value\n actions = ["all"]\n}', true],
  ['exclude {\n if = get_env("STAGE", "dev") == "dev"\n actions = ["all"]\n}', true],
])("a unit is no root if every run excludes it: %j", (text, isRoot) => {
  const { roots, workspace } = rootsIn({
    "live/a/terragrunt.hcl": SOURCE + text,
    "live/b/terragrunt.hcl": `${SOURCE}dependency "a" { config_path = "../a" }`,
    "modules/app/main.tf": "",
  });
  expect([roots, workspace.order().complete]).toEqual([isRoot ? ["live/a", "live/b"] : ["live/b"], true]);
});

test.each([
  [[], "live/app"],
  [["modules/app"], "modules/app"],
  [["modules/app", "live/app"], "live/app"],
])("with lock files in %j, a unit uses that of %s", (folders, used) => {
  const locks = Object.fromEntries(folders.map((folder) => [`${folder}/.terraform.lock.hcl`, ""]));
  const { workspace } = rootsIn({ ...locks, "live/app/terragrunt.hcl": SOURCE, "modules/app/main.tf": "" });
  expect(short(workspace.roots()[0].lockFilePath)).toBe(`${used}/.terraform.lock.hcl`);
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

  test("wire their units by autoinclude blocks, which win over the unit's own file", () => {
    const autoinclude = `values = { name = "b" }
      autoinclude {
        dependency "first" {
          config_path  = unit.net.path
          skip_outputs = true
          mock_outputs = { id = local.id }
        }
        inputs = { size = dependency.first.outputs.id, at = basename(get_terragrunt_dir()) }
      }`;
    const { workspace } = rootsIn({
      ...CATALOG,
      "live/terragrunt.stack.hcl": `locals { id = 7 }\ninclude "net" { path = "net.stack.hcl" }
        ${component("unit", "second", "../units/net", autoinclude)}`,
      "live/net.stack.hcl": component("unit", "net", "../units/net", "values = { name = local.id }"),
    });
    const [net, second] = workspace.loadRoots();
    expect([findings(workspace), findings(second), afterOf(second)]).toEqual([[], [], ["live/.terragrunt-stack/net"]]);
    expect([inputsOf(net), inputsOf(second)]).toEqual([
      { name: 7, size: 1 },
      { name: "b", size: 7, at: "live" },
    ]);
  });

  test("add and replace the units of a nested stack, and pass it the path of their own", () => {
    const source = "${get_repo_root()}/units/net";
    const injected = `values = { net = unit.net.path }
      autoinclude {\n${component("unit", "b", source, 'values = { name = "new" }')}${component("unit", "c", source, "values = { name = local.c }")}}`;
    const { workspace } = rootsIn({
      ...CATALOG,
      "stacks/base/terragrunt.stack.hcl": ["a", "b"]
        .map((name) => component("unit", name, source, "values = { name = values.net }"))
        .join(""),
      "live/terragrunt.stack.hcl": `locals { c = "c" }
        ${component("unit", "net", source, 'values = { name = "net" }')}${component("stack", "base", "../stacks/base", injected)}`,
    });
    expect(workspace.loadRoots().map((root) => inputsOf(root).name)).toEqual([
      `${TOP}/live/.terragrunt-stack/net`,
      "new",
      "c",
      "net",
    ]);
  });

  test("may name a unit of a nested stack", () => {
    const autoinclude = 'autoinclude {\n dependency "net" { config_path = stack.base.net.path }\n}';
    const { workspace } = rootsIn({
      ...CATALOG,
      "stacks/base/terragrunt.stack.hcl": component(
        "unit",
        "net",
        "${get_repo_root()}/units/net",
        'values = { name = "a" }',
      ),
      "live/terragrunt.stack.hcl":
        component("stack", "base", "../stacks/base") + component("unit", "app", "../units/app", autoinclude),
    });
    expect(afterOf(workspace.roots()[0])).toEqual(["live/.terragrunt-stack/base/.terragrunt-stack/net"]);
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
