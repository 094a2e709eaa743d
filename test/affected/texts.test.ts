import { describe, expect, test } from "vitest";
import { BACKEND, call, EMPTY } from "../support/code.js";
import { inMemory, local, onDisk, resource, variable } from "./support.js";

const UNKNOWN = "data.thing.x.id";
const provisioner = (body) => resource(`provisioner "local-exec" {\n${body}\n}`);
const command = (text) => provisioner(`command = ${JSON.stringify(text)}`);

/** The module is lib/m, and its root is a. */
function inModule(main, more = {}) {
  const files = { "tools/bin/run": "", "tools/lib/x.sh": "", "src/main.py": "", ...more };
  return inMemory({ "a/main.tf": call("../lib/m"), "lib/m/main.tf": main, ...files });
}

describe("a text that names a file", () => {
  test.each([
    ["any argument", resource('whatever = "../src"'), "src/deep/x"],
    ["a path from the module", resource('x = "${path.module}/../src"'), "lib/src/x"],
    ["the folder above the module", resource('x = "${path.module}/.."'), "lib/src/x"],
    ["dirname", resource('x = "${dirname(path.module)}/src"'), "lib/src/x"],
    ["dirname of a path that leads elsewhere", resource('x = "${dirname("../tools")}/src"'), "src/x"],
    ["abspath", resource('x = "${dirname(abspath("."))}/src"'), "src/x"],
    ["path.cwd", resource('x = replace(path.cwd, "/\\\\/a$/", "/src")'), "src/x"],
    ["an absolute path", resource('x = "/r/src"'), "src/x"],
    ["a placeholder", local('"../NAME/x"') + resource('x = replace(local.it, "NAME", "src")'), "src/x"],
    ["an encoded path", resource('x = base64decode("Li4vc3Jj")'), "src/x"],
    ["a joined path", resource('x = join("/", ["..", "src"])'), "src/x"],
    ["a format", resource('x = format("%s/%s", "..", "src")'), "src/x"],
    ["formatlist", resource(`x = formatlist("../%s/x", ["src", ${UNKNOWN}])`), "src/x"],
    ["a name with an added end", local('"../sr"') + resource('x = "${local.it}c"'), "src/x"],
    ["a nested block", resource('outer {\n inner {\n x = "../src"\n }\n }'), "src/x"],
    ["a dynamic block", resource('dynamic "b" {\n for_each = ["../src"]\n content {\n x = b.value\n }\n }'), "src/x"],
    ["a deep object", resource('x = { a = [{ b = { c = [["../src"]] } }] }'), "src/x"],
    ["a key", resource('x = { "../src/x" = "/target" }'), "src/x"],
    ["the key of a loop", resource('for_each = { "../src" = 1 }\n x = each.key'), "src/x"],
    ["encoded JSON", resource(`x = jsonencode({ id = ${UNKNOWN}, path = "../src" })`), "src/x"],
    ["a default", variable("v", 'default = "../src"') + resource("x = var.v"), "src/x"],
    [
      "an optional attribute",
      variable("v", 'type = object({ p = optional(string, "../src") })') + resource("x = var.v.p"),
      "src/x",
    ],
    ["a glob", resource('x = "../src/**/*.{py,js}"'), "src/a/b.js"],
    ["a partly known folder", resource(`x = "../src/\${${UNKNOWN}}"`), "src/a/b.js"],
    ["an unknown start", resource(`x = "\${${UNKNOWN}}/src/main.py"`), "src/main.py"],
    ["a file URL", resource('x = "file://../src/x"'), "src/x"],
    ["a name with a space", resource('x = "../my src"'), "my src/x"],
    ["a provider", 'provider "k" { config_path = "../src/x" }', "src/x"],
    ["an import", 'import {\n to = a_b.c\n id = "../src/x"\n}', "src/x"],
    ["a connection", resource('connection {\n key = "../src/x"\n }'), "src/x"],
    ["an ephemeral resource", 'ephemeral "a_b" "c" { x = "../src/x" }', "src/x"],
    ["a check", 'check "c" {\n data "a_b" "c" { x = "../src/x" }\n}', "src/x"],
    ["a remote module", call("acme/f/aws", "f", 'anything = [{ path = "../src" }]'), "src/x"],
    ["a remote module that adds a folder", call("acme/f/aws", "f", 'script = "../../src/main.py"'), "src/main.py"],
    [
      "another resource",
      'resource "terraform_data" "up" { input = { up = "../tools" } }\n' +
        resource('x = "${terraform_data.up.output.up}/../src"'),
      "src/x",
    ],
    ["a command", command("python3 ../src/main.py --fast"), "src/main.py"],
    ["an option", command("run --config=../src/x -v"), "src/x"],
    ["a short option", command("cc -I../src x.c"), "src/x"],
    ["quotes in a command", command("sh -c 'cat \"../my src/x\"' | wc"), "my src/x"],
    ["a substitution", command("echo $(cat ../src/x)"), "src/x"],
    ["a shell variable", command("cat ../src/$NAME.py"), "src/x.py"],
    ["the shell's folder", command("docker run -v $(pwd)/../src:/src image"), "src/x"],
    ["the repository's top", command("$(git rev-parse --show-toplevel)/src/main.py"), "src/main.py"],
    ["backslashes", command("powershell ..\\src\\x.ps1"), "src/x.ps1"],
    ["a command with unknown words", provisioner(`command = "\${${UNKNOWN}} ../src/x \${${UNKNOWN}}"`), "src/x"],
    ["a command with a missing file", provisioner('command = "../src/x ${file("not-yet")}"'), "src/x"],
    ["joined words", provisioner(`command = join(" ", concat(["../src/x"], ${UNKNOWN}))`), "src/x"],
    ["a loop in a command", provisioner('command = "%{ for n in ["x"] }cat ../src/${n};%{ endfor }"'), "src/x"],
    ["a working folder", provisioner('working_dir = "../tools/bin"\n command = "../lib/x.sh"'), "tools/lib/x.sh"],
    ["cd", command("cd ../tools/bin && ../lib/x.sh"), "tools/lib/x.sh"],
    ["an environment", provisioner('command = "make"\n environment = { SOURCE = "../src" }'), "src/x"],
  ])("is a read in %s", (_, main, read) => {
    const affected = inModule(main);
    expect(affected.result(read).roots).toMatchObject([{ changes: [{}], diagnostics: [] }]);
    expect(affected("notes/y.txt", "README.md")).toBe("");
  });

  test.each([
    ["an unused local", local('"../src"')],
    ["an output of a call that nothing uses", 'output "o" { value = "../src" }'],
    ["a description", variable("v", 'description = "../src"\n default = 1') + resource("x = var.v")],
    ["another part of an object", local('{ a = "../src", b = "b" }') + resource("x = local.it.b")],
    ["a condition", resource(`x = ${UNKNOWN} == "../src" ? 1 : 2`)],
    ["a branch that is not taken", resource('x = false ? "../src" : ""')],
    ["a hash", resource(`x = sha1("../src/\${${UNKNOWN}}")`)],
    ["paths of other machines", resource('x = ["/", "/*", "/src", "*", "https://example.com/../src"]')],
    ["an unknown value", resource(`x = "\${${UNKNOWN}}/*"\n y = ${UNKNOWN}`)],
    ["a glob that does not fit", resource('x = "../src/*.js"')],
    ["a script for another machine", resource('user_data = file("${path.module}/boot.sh")')],
  ])("is none in %s", (_, main) => {
    expect(inModule(main, { "lib/m/boot.sh": "cd /tmp/x\nmake\ncd ..\n" })("src/main.py")).toBe("");
  });
});

describe("the way that a path came", () => {
  const usesVariable = variable("v") + resource("x = var.v");
  test.each([
    ["an automatic tfvars file", { "a/main.tf": usesVariable, "a/x.auto.tfvars.json": '{"v": "../src"}' }],
    ["a tfvars file of the root", { "a/main.tf": usesVariable, "a/env/prod.tfvars": 'v = "../src"' }],
    ["a tfvars file beside the roots", { "a/main.tf": usesVariable, "env/prod.tfvars": 'v = "../src"' }],
    [
      "a YAML file",
      { "a/main.tf": resource('x = yamldecode(file("c.yaml")).code'), "a/c.yaml": "# comment\ncode: ../src" },
    ],
    [
      "the folder of a path in a YAML file",
      {
        "a/main.tf": local('yamldecode(file("c.yaml"))') + resource("x = dirname(local.it.main)"),
        "a/c.yaml": "main: ../src/a.py",
        "src/a.py": "",
      },
    ],
    [
      "a data source that reads a file",
      {
        "a/main.tf": `data "local_file" "c" { filename = "c.json" }\n${resource("x = jsondecode(data.local_file.c.content).p")}`,
        "a/c.json": '{"p": "../src"}',
      },
    ],
    [
      "a template of a YAML file",
      {
        "a/main.tf": resource(`x = yamldecode(templatefile("c.yaml", { id = ${UNKNOWN} })).app.code`),
        "a/c.yaml": "app:\n  id: ${id}\n  code: ../src",
      },
    ],
    [
      "a template of a command",
      { "a/main.tf": resource('x = templatefile("run.sh", { dir = "../src" })'), "a/run.sh": "set -e\nzip ${dir}\n" },
    ],
    [
      "the outputs of a module with for_each",
      {
        "a/main.tf": call("../m", "m", 'for_each = { k = "src" }\n v = each.value') + resource("x = module.m.k.o"),
        "m/main.tf": `${variable("v")}output "o" { value = "../\${var.v}" }`,
      },
    ],
    [
      "a splat over a module with count",
      {
        "a/main.tf": call("../m", "m", "count = 1") + resource('x = join("", module.m[*].o)'),
        "m/main.tf": 'output "o" { value = "${path.module}/../src" }',
      },
    ],
    [
      "dots between interpolations",
      { "a/main.tf": `locals { e = "" }\n${resource('x = "${local.e}.${local.e}.${local.e}/src"')}` },
    ],
    [
      "JSON with escapes",
      { "a/main.tf.json": '{"locals": {"p": "\\u002e.\\/src"}, "resource": {"a_b": {"c": {"x": "${local.p}"}}}}' },
    ],
    [
      "a variable of a test",
      {
        "a/main.tf": variable("v") + resource('x = "../${var.v}/x"'),
        "a/terraform.tfvars": 'v = "tools"',
        "a/a.tftest.hcl": 'variables { name = "src" }\nrun "r" {\n variables { v = var.name }\n}',
      },
    ],
    [
      "a component of a Stack",
      {
        "a/main.tfcomponent.hcl": 'component "c" {\n source = "../m"\n inputs = { v = "../src" }\n}',
        "m/main.tf": usesVariable,
      },
    ],
  ])("may be %s", (_, files) => {
    const affected = inMemory(files);
    expect([affected("src/x"), affected("notes/x")]).toEqual(["a", ""]);
  });

  test("may be the environment, or an option", () => {
    expect(inMemory({ "a/main.tf": usesVariable }, { env: { TF_VAR_v: "../src" } })("src/x")).toBe("a");
    expect(inMemory({ "a/main.tf": usesVariable }, { variables: [{ name: "v", value: "../src" }] })("src/x")).toBe("a");
  });
});

describe("a module below a root", () => {
  test.each([
    ['"inner"', "a a/inner"],
    ['"inner/data.txt"', "a a/inner"],
    ['"${path.module}/inner/data.txt"', "a a/inner"],
    ['"."', "a a/inner"],
    ['"docker build ."', "a a/inner"],
    ['"**/*.txt"', "a a/inner"],
    ['"the inner network"', "a/inner"],
    ['"${path.module}/other"', "a/inner"],
    ['["*", "a.b"]', "a/inner"],
  ])("is reached by %s: %s", (text, expected) => {
    const affected = inMemory({ "a/main.tf": resource(`x = ${text}`), "a/inner/main.tf": BACKEND });
    expect(affected("a/inner/data.txt")).toBe(expected);
  });
});

test("a folder above the root takes in its READMEs only as a whole value", () => {
  const affected = inMemory({ "a/main.tf": command("cd .. && make"), "b/main.tf": resource('x = ".."') });
  expect(["Makefile.txt", "README.md"].map((path) => affected(path))).toEqual(["a b", "b"]);
});

test("a text leads through links", () => {
  const affected = onDisk({
    "a/main.tf": resource('x = "../bundle"\n y = "linked/data.txt"'),
    "a/linked": { link: "../modules/m" },
    "bundle/inner/lib": { link: "../../hop" },
    "hop/lib": { link: "../src" },
    "src/x": "",
    "modules/m/main.tf": EMPTY,
  });
  const changes = ["src/x", "modules/m/data.txt", "modules/m/main.tf"];
  expect(changes.map((path) => affected(path))).toEqual(["a", "a", ""]);
});
