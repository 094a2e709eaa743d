import { describe, expect, test } from "vitest";
import { instancesOf, toPlain } from "../../src/index.js";
import { afterOf, findings, INCLUDE, inputsOf, repository, rootsIn, SOURCE, short, TOP, unit } from "./support.js";

const APP = "live/app/terragrunt.hcl";
const NET = { "live/net/terragrunt.hcl": SOURCE, "live/db/terragrunt.hcl": SOURCE };

/** The value of one expression in an included file. */
function resultOf(expression, files = {}, options = {}) {
  const root = unit(
    { "root.hcl": `inputs = { x = ${expression} }`, [APP]: INCLUDE + SOURCE, ...files },
    "live/app",
    options,
  );
  expect(findings(root)).toEqual([]);
  expect(root.complete).toBe(true);
  return inputsOf(root).x;
}

describe("functions", () => {
  test.each([
    ["get_terragrunt_dir()", "/repo/live/app"],
    ["get_original_terragrunt_dir()", "/repo/live/app"],
    ["get_parent_terragrunt_dir()", "/repo"],
    ["path_relative_to_include()", "live/app"],
    ["path_relative_from_include()", "../.."],
    ["get_repo_root()", "/repo"],
    ["get_path_from_repo_root()", "live/app"],
    ["get_path_to_repo_root()", "../.."],
    ['find_in_parent_folders("root.hcl")', "/repo/root.hcl"],
    ['find_in_parent_folders("modules")', "/repo/modules"],
    ['find_in_parent_folders("none", "else")', "else"],
    ['try(find_in_parent_folders("none"), "caught")', "caught"],
    ['try(file("none"), "caught")', "caught"],
    ['abspath("a")', "/repo/a"],
    ['mark_as_read("a")', "a"],
    ['mark_glob_as_read("../../modules/**/*.tf")', ["/repo/modules/app/main.tf"]],
    ['constraint_check("1.2.3", "~> 1.0")', true],
    ['constraint_check("1.2.3-rc1", ">= 1.0.0")', false],
    ['constraint_check("1.2.3-rc2", ">= 1.2.3-rc1")', true],
    ['constraint_check("1.2.3-rc1", "1.2.3")', false],
    ['contains(get_terraform_commands_that_need_vars(), "plan")', true],
    ["deep_merge({ a = { b = [1] } }, null, { a = { b = [2], c = 3 } })", { a: { b: [1, 2], c: 3 } }],
    ['read_terragrunt_config("none.hcl", { locals = 1 }).locals', 1],
  ])("%s", (expression, expected) => {
    expect(resultOf(expression)).toEqual(expected);
  });

  test("file functions start at the file that calls them, and Terragrunt's own at the unit", () => {
    const files = { "a.txt": "top", "live/app/a.txt": "unit", "live/app/a.tfvars": 'b = ["c"]' };
    expect(resultOf('[file("a.txt"), read_tfvars_file("a.tfvars")]', files)).toEqual(["top", '{"b":["c"]}']);
  });

  test("a file that is read is its own base, and comes merged with what it includes", () => {
    const files = {
      "env/env.hcl": `include { path = "base.hcl" }
        locals { dirs = [get_terragrunt_dir(), get_original_terragrunt_dir()] }
        inputs = { a = 1 }`,
      "env/base.hcl": "inputs = { a = 0, b = 2 }",
    };
    const read = 'read_terragrunt_config("../../env/env.hcl")';
    expect(resultOf(`[${read}.locals.dirs, ${read}.inputs]`, files)).toEqual([
      ["/repo/env", "/repo/live/app"],
      { a: 1, b: 2 },
    ]);
  });

  test.each([
    'run_cmd("echo", "a")',
    "get_aws_account_id()",
    'sops_decrypt_file("terragrunt.hcl")',
    "get_platform()",
    "get_terraform_command()",
    "timestamp()",
    'try(run_cmd("a"), "caught")',
    'file("/etc/hostname")',
    'file(".git/HEAD")',
  ])("%s is unknown, and an answer that does not need it is complete", (expression) => {
    expect(resultOf(expression)).toBeUndefined();
  });

  test("get_env gives its default if the variable is unset, and hides one that is set unless it is allowed", () => {
    const env = { A: "secret" };
    expect(
      resultOf('[get_env("A", "d"), get_env("B", "d"), get_env("B"), try(get_env("B"), "t")]', {}, { env }),
    ).toEqual([undefined, "d", undefined, "t"]);
    expect(resultOf('get_env("A", "d")', {}, { env, allowedEnv: ["A"] })).toBe("secret");
    expect(resultOf('get_env("constructor", "d")')).toBe("d");
  });

  test("the warning for a value that is needed names its cause", () => {
    const files = { [APP]: 'locals { m = get_env("M", "app") }\nterraform { source = "../../modules//${local.m}" }' };
    const { diagnostics, complete, valid } = unit(files, "live/app", { env: { M: "secret" } });
    expect({ complete, valid }).toEqual({ complete: false, valid: true });
    expect(diagnostics.map(({ detail }) => detail)).toEqual([expect.stringMatching(/pass --env M\.$/)]);
    expect(JSON.stringify(diagnostics)).not.toContain("secret");
  });
});

describe("includes", () => {
  const parent = 'inputs = { map = { a = 1, b = 1 }, list = [1], own = "parent" }';
  const child = "inputs = { map = { b = 2 }, list = [2] }";

  test.each([
    ["shallow", { map: { b: 2 }, list: [2], own: "parent" }],
    ["deep", { map: { a: 1, b: 2 }, list: [1, 2], own: "parent" }],
    ["no_merge", { map: { b: 2 }, list: [2] }],
  ])("%s", (strategy, expected) => {
    const include = `include "root" {\n path = "../../root.hcl"\n merge_strategy = "${strategy}"\n}\n`;
    expect(inputsOf(unit({ "root.hcl": parent, [APP]: include + SOURCE + child }))).toEqual(expected);
  });

  test("a later one beats an earlier one, the source is inherited, and expose reaches locals", () => {
    const root = unit({
      "a.hcl": `${SOURCE}inputs = { x = "a", y = "a" }`,
      "live/b.hcl": 'locals { name = "b" }\ninputs = { x = "b" }',
      [APP]: `include "a" { path = "../../a.hcl" }
        include "b" {
          path   = "../b.hcl"
          expose = true
        }
        locals { name = upper(include.b.locals.name) }
        inputs = { z = local.name, way = path_relative_to_include("b") }`,
    });
    expect(inputsOf(root)).toEqual({ x: "b", y: "a", z: "B", way: "app" });
    expect(short(root.config.module.directory)).toBe("modules/app");
  });

  test("dependencies are merged by name, and paths are joined", () => {
    const root = unit({
      ...NET,
      "live/old/terragrunt.hcl": SOURCE,
      "root.hcl": 'dependency "a" { config_path = "../old" }\ndependencies { paths = ["../db"] }',
      [APP]: `${INCLUDE}${SOURCE}dependency "a" { config_path = "../net/terragrunt.hcl" }
        dependency "off" {
          config_path = "../none"
          enabled     = false
        }`,
    });
    expect([afterOf(root), findings(root)]).toEqual([["live/net", "live/db"], []]);
  });

  test("an include whose path is unknown hides only what the unit does not set, with one warning", () => {
    const root = unit({ [APP]: `include { path = run_cmd("a") }\n${SOURCE}inputs = { a = 1 }` });
    expect(findings(root)).toEqual([`terragrunt-unknown-value ${APP}:1`]);
    expect([root.complete, root.workingFolder.hasUnknownInputs, short(root.config.module.directory)]).toEqual([
      false,
      true,
      "modules/app",
    ]);
  });
});

test("features have their defaults", () => {
  const root = unit({
    [APP]: `${SOURCE}feature "f" { default = 2 }\nlocals { n = feature.f.value }\ninputs = { n = local.n }`,
  });
  expect(inputsOf(root)).toEqual({ n: 2 });
});

test.each([
  ['mock_outputs = { id = "mock" }', undefined],
  ["", undefined],
  ['skip_outputs = true\nmock_outputs = { id = "mock" }', "mock"],
  ['enabled = false\nmock_outputs = { id = "mock" }', "mock"],
  ['enabled = false\nmock_outputs = { id = "mock" }\nmock_outputs_allowed_terraform_commands = ["init"]', "mock"],
  ['skip_outputs = true\nmock_outputs = { id = "mock" }\nmock_outputs_allowed_terraform_commands = ["init"]', "none"],
  ['skip_outputs = run_cmd("a") == ""\nmock_outputs = { id = "mock" }', undefined],
  ["enabled = false", "none"],
])("mocks are the outputs only where Terragrunt asks for no others: %j", (settings, id) => {
  const root = unit({
    ...NET,
    [APP]: `${SOURCE}dependency "net" {\nconfig_path = "../net"\n${settings}\n}
      inputs = { id = try(dependency.net.outputs.id, "none"), other = 1 }`,
  });
  expect([inputsOf(root), findings(root)]).toEqual([{ id, other: 1 }, []]);
});

test("the JSON form", () => {
  const json = {
    include: { path: '${find_in_parent_folders("root.hcl")}' },
    locals: { m: "app" },
    terraform: { source: "../../modules//${local.m}" },
    dependency: { net: { config_path: "../net" } },
    generate: { p: { path: "p.tf", if_exists: "error", contents: 'provider "${local.m}" {}' } },
    inputs: { b: "${1 + 1}" },
  };
  const root = unit({ ...NET, "root.hcl": "inputs = { a = 1 }", "live/app/terragrunt.hcl.json": JSON.stringify(json) });
  expect([findings(root), inputsOf(root), afterOf(root)]).toEqual([[], { a: 1, b: 2 }, ["live/net"]]);
  expect([...root.config.module.providerConfigurations.keys()]).toEqual(["app"]);
});

test("a byte order mark, CRLF and the old skip attribute change nothing", () => {
  const root = unit({ [APP]: `\ufeff${SOURCE}skip = false\ninputs = {\n  a = 1\n}`.replaceAll("\n", "\r\n") });
  expect([findings(root), inputsOf(root)]).toEqual([[], { a: 1 }]);
});

test.each([
  ["a block", "future {}"],
  ["an argument", "future = 1"],
  ["a block that adds names", 'future {}\ninputs = { a = [each.key, dependency.a["b"].outputs.c][0] }'],
  ["a function", "inputs = { a = future() }"],
  ["a function inside try", "inputs = { a = try(templatestring(1), 1) }"],
])("%s that tftree does not know makes the answer incomplete, not wrong", (_, text) => {
  const root = unit({ [APP]: SOURCE + text });
  expect([findings(root), root.valid, root.complete]).toEqual([[`terragrunt-unsupported ${APP}:2`], true, false]);
  expect(inputsOf(root).a).toBeUndefined();
});

test.each([
  ["an unused local that fails", "locals { a = local.b }", "invalid-index"],
  ["a local that needs itself", "locals { a = local.a }", "circular-reference"],
  ["a second terraform block", SOURCE, "terragrunt-invalid"],
  ["a misspelt dependency", "inputs = { a = dependency.nte.outputs.id }", "invalid-index"],
  ["a local that uses a dependency", "locals { a = try(dependency.a, 1) }", "terragrunt-invalid"],
  ["a dependency on no unit", 'dependency "a" { config_path = "../none" }', "terragrunt-invalid"],
  ["a file that reads itself", 'locals { a = read_terragrunt_config("terragrunt.hcl") }', "invalid-function-call"],
])("%s is an error", (_, text, code) => {
  expect(new Set(findings(unit({ [APP]: SOURCE + text })))).toEqual(new Set([`${code} ${APP}:2`]));
});

test("a missing file is a warning, since a pipeline may supply it", () => {
  const root = unit({ [APP]: `${SOURCE}inputs = { a = file("secret.txt"), b = 1 }` });
  expect([findings(root), root.valid, root.complete]).toEqual([[`terragrunt-missing-input ${APP}:2`], true, true]);
  expect(inputsOf(root).b).toBe(1);
});

test("no message quotes a tfvars file, or a file that is included by mistake", () => {
  const root = unit({
    "live/app/a.tfvars": "password = SEKRET",
    ".env": "PASSWORD SEKRET SEKRET =",
    [APP]: `${SOURCE}include { path = "../../.env" }\ninputs = jsondecode(read_tfvars_file("a.tfvars"))`,
  });
  expect(root.valid).toBe(false);
  expect(JSON.stringify(root.diagnostics)).not.toContain("SEKRET");
});

test("a unit says what it reads, also where it found nothing", () => {
  const root = unit({
    "root.hcl": 'inputs = { a = run_cmd("sh", "-c", "${get_repo_root()}/tell.sh now"), b = fileexists("b") }',
    "tell.sh": "",
    [APP]: INCLUDE + SOURCE,
  });
  expect(root.workingFolder.reads?.map(short)).toEqual(expect.arrayContaining([APP, "live/root.hcl", "root.hcl", "b"]));
});

test("a loader sees a change to an included file", () => {
  const loader = repository({ "root.hcl": "inputs = { a = 1 }", "modules/app/main.tf": "", [APP]: INCLUDE + SOURCE });
  const load = () => inputsOf(loader.loadConfig(`${TOP}/live/app`));
  expect(load()).toEqual({ a: 1 });
  loader.setText(`${TOP}/root.hcl`, "inputs = { a = 2 }");
  expect(load()).toEqual({ a: 2 });
  loader.setText(`${TOP}/live/root.hcl`, "inputs = { a = 3 }");
  expect(load()).toEqual({ a: 3 });
});

test("files that each read the next twice are read once each", () => {
  const files = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [
      `live/app/${i}.hcl`,
      i < 39 ? `locals { n = ${`read_terragrunt_config("${i + 1}.hcl").locals.n + `.repeat(2)}0 }` : "locals { n = 1 }",
    ]),
  );
  expect(resultOf('read_terragrunt_config("0.hcl").locals.n', files)).toBe(2 ** 39);
});

test("a file that git-crypt has encrypted is unknown", () => {
  const files = { "live/app/a.hcl": "\0GITCRYPT\0{", "live/app/a.tfvars": "\0GITCRYPT\0{" };
  const reads = '[read_terragrunt_config("a.hcl"), read_tfvars_file("a.tfvars")]';
  expect(resultOf(reads, files)).toEqual([undefined, undefined]);
});

test.each([
  [3, "1"],
  [700, "1"],
  [3000, "1"],
  [3, "local.l0"],
  [700, "local.l0"],
  [700, "local.l650"],
])("a chain of %i locals that ends in %s means the same as in a .tf file", (length, end) => {
  const links = Array.from({ length }, (_, i) => `l${i} = max(local.l${i + 1}, 0) + 1\n`);
  const locals = `locals {\n${links.join("")}l${length} = ${end}\n}\n`;
  const resource = (input) => `resource "terraform_data" "a" { input = ${input} }`;
  const outcomeOf = (files) => {
    const root = unit(files);
    const instances = instancesOf(root);
    const input = toPlain(instances.resources()[0].value("input"));
    const codes = new Set([...root.diagnostics, ...instances.diagnostics()].map(({ code }) => code));
    return [input, [...codes]];
  };
  const expected = end === "1" ? [length + 1, []] : [undefined, ["circular-reference"]];
  expect(outcomeOf({ "live/app/main.tf": locals + resource("local.l0") })).toEqual(expected);
  expect(
    outcomeOf({
      [APP]: `${locals}inputs = { a = local.l0 }`,
      "live/app/main.tf": `variable "a" { type = number }\n${resource("var.a")}`,
    }),
  ).toEqual(expected);
});

test("a list of roots evaluates no inputs, and a later change to a file that they read is seen", () => {
  const { workspace } = rootsIn({
    "modules/app/main.tf": "",
    "live/app/a.txt": "1",
    [APP]: `${SOURCE}locals { unused = 1 + "a" }\ninputs = { a = file("a.txt") }`,
  });
  const load = () => workspace.loader.loadConfig(`${TOP}/live/app`);
  expect([findings(workspace.roots()[0]), findings(load())]).toEqual([[], [`invalid-operand ${APP}:2`]]);
  workspace.loader.setText(`${TOP}/live/app/a.txt`, "2");
  expect([inputsOf(load()), findings(load())]).toEqual([{ a: "2" }, [`invalid-operand ${APP}:2`]]);
});

test("a dependency whose path is unknown makes only the order of roots incomplete", () => {
  const { workspace } = rootsIn({
    "modules/app/main.tf": "",
    [APP]: `${SOURCE}dependency "a" { config_path = run_cmd("a") }`,
  });
  expect([workspace.loadRoots()[0].complete, workspace.order().complete]).toEqual([true, false]);
  expect(findings(workspace.order())).toEqual([`terragrunt-unknown-value ${APP}:2`]);
});

test("a unit's feature overrides an included one's in every file", () => {
  const root = unit({
    "root.hcl":
      'feature "a" { default = "parent" }\nfeature "b" { default = "parent" }\ninputs = { parent = feature.a.value }',
    "live/read.hcl": 'feature "a" { default = "read" }\nlocals { a = feature.a.value }',
    [APP]: `${INCLUDE}${SOURCE}feature "a" { default = "unit" }
      inputs = { unit = feature.b.value, read = read_terragrunt_config("../read.hcl").locals.a }`,
  });
  expect(inputsOf(root)).toEqual({ parent: "unit", unit: "parent", read: "unit" });
});

test("a file that is read gives a set as a tuple, and empty values for what it does not set", () => {
  const read = 'read_terragrunt_config("a.hcl")';
  const files = { "live/app/a.hcl": 'locals { s = toset(["b", "a"]) }' };
  expect(resultOf(`[${read}.locals.s[0], ${read}.download_dir, ${read}.generate, ${read}.inputs]`, files)).toEqual([
    "a",
    "",
    {},
    null,
  ]);
});
