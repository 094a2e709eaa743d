import { describe, expect, test } from "vitest";
import { check, instancesOf, loadConfig, MemoryFileSystem } from "../../src/index.js";
import { filesBelow, findings, ROOT } from "../support/memory.js";

function errorsIn(files, options = {}) {
  const fileSystem = filesBelow(ROOT, typeof files === "string" ? { "main.tf": files } : files);
  const { diagnostics } = check(ROOT, { env: {}, fileSystem, ...options });
  return diagnostics.filter(({ severity, code }) => severity === "error" || code === "values-not-checked");
}
const found = (files, options?) => findings({ diagnostics: errorsIn(files, options) });

const BACKEND = { "backend.tf": 'terraform {\n  backend "local" {}\n}' };
const LIBRARY = {
  "versions.tf": "terraform {\nrequired_providers {\na = { configuration_aliases = [a.b] }\n}\n}",
};
const rule = (type, condition) => `${type} {\ncondition = ${condition}\nerror_message = "Too small."\n}`;
const SIZE = `variable "size" {\ntype = number\n${rule("validation", "var.size > 0")}\n}`;
const calling = (lines, child) => ({ "main.tf": `module "m" {\nsource = "./m"\n${lines}\n}`, "m/main.tf": child });
const PICKS = 'variable "key" { default = "b" }\nlocals { picked = { a = 1 }[var.key] }';

describe("an error that the engine certainly meets", () => {
  test.each([
    ["invalid-function-call main.tf:1", 'locals { key = file("missing.pub") }'],
    ["invalid-index main.tf:1", "locals { a = [1][3] }"],
    ["invalid-operand main.tf:1", 'output "a" { value = "a" + 1 }'],
    ["invalid-repetition main.tf:1", 'resource "a_b" "c" { count = -1 }'],
    ["invalid-repetition main.tf:1", 'resource "a_b" "c" { for_each = ["a"] }'],
    ["invalid-repetition main.tf:1", 'resource "a_b" "c" { for_each = sensitive({ a = 1 }) }'],
    ["invalid-index main.tf:3", 'resource "a_b" "c" {\ncount = 3\nx = ["a", "b"][count.index]\n}'],
    ["invalid-function-call main.tf:3", 'resource "a_b" "c" {\ncount = 0\nx = file("missing")\n}'],
    ["invalid-index main.tf:2", 'resource "a_b" "c" { count = 0 }\nlocals { a = a_b.c[0].id }'],
    [
      "failed-precondition main.tf:5",
      `resource "a_b" "c" {\ncount = 2\nlifecycle {\n${rule("precondition", "count.index > 0")}\n}\n}`,
    ],
    ["invalid-variable-value main.tf:3", calling('size = "large"', SIZE)],
    ["invalid-variable-value main.tf:3", calling("size = 0\ncount = 0", SIZE)],
    ["invalid-variable-value main.tf:3", calling("size = each.value\nfor_each = { a = 1, b = 0 }", SIZE)],
    ["invalid-index m/main.tf:2", calling("", PICKS)],
    ["invalid-variable-value main.tf:3", calling("size = 0", `${SIZE}\nlocals { last = [1][var.size - 1] }`)],
    ["invalid-index main.tf:1", 'provider "a" { region = [1][3] }\nresource "a_b" "c" {}'],
    ["invalid-function-call main.tf:1", { "main.tf": 'locals { a = file("${path.module}/missing") }', ...LIBRARY }],
    ["invalid-index main.tf:2", { "main.tf": PICKS, ...BACKEND }],
    ["invalid-variable-value terraform.tfvars:1", { "main.tf": SIZE, "terraform.tfvars": "size = 0" }],
  ])("%s in %j", (expected, files) => expect(found(files)).toEqual([expected]));
});

describe("no error where the engine may not meet one", () => {
  const DATA = 'data "a_b" "d" {}\n';
  test.each([
    ["a module alone has no defaults", PICKS],
    ["a root that lacks a value gets more of them", { "main.tf": `${PICKS}\nvariable "other" {}`, ...BACKEND }],
    ["a tfvars file that is given by hand", { "main.tf": PICKS, "envs/prod.tfvars": 'key = "a"', ...BACKEND }],
    ["any workspace may be in use", { "main.tf": "locals { a = { prod = 1 }[terraform.workspace] }", ...BACKEND }],
    ["a call with no instances", calling("count = 0", PICKS)],
    ["a call that may have none", { ...calling("count = data.a_b.d.n", PICKS), "data.tf": DATA }],
    ["a branch that may not be taken", `${DATA}locals { a = data.a_b.d.on ? [1][3] : 0 }`],
    ["an operand that may not count", `${DATA}locals { a = [for n in [null] : n.x && data.a_b.d.on] }`],
    ["try", 'locals { a = try(file("missing"), "") }'],
    ["an empty dynamic block", 'resource "a_b" "c" {\ndynamic "d" {\nfor_each = []\ncontent { x = [1][3] }\n}\n}'],
    [
      "a type that only the provider knows",
      'resource "a_b" "c" { ids = ["a"] }\nresource "a_b" "d" { for_each = a_b.c.ids }',
    ],
    ["elements whose type is not known", `${DATA}locals { a = tolist([data.a_b.d.one, { b = 1 }]) }`],
    ["a file outside the repository", 'locals { a = file("/etc/missing") }'],
    [
      "a file that the plan writes",
      'data "archive_file" "z" {}\nresource "a_b" "c" {\nfor_each = toset(["a.zip"])\nx = filemd5(each.key)\n}',
    ],
    [
      "a result that the other one may make a set",
      `${DATA}resource "a_b" "c" { for_each = false ? data.a_b.d.ids : [] }`,
    ],
    [
      "a file that Git ignores",
      { "main.tf": 'locals { a = file("build/a.zip") }', ".gitignore": "build/", ".git/HEAD": "" },
    ],
    ["a provider block that nothing uses", 'provider "a" { region = [1][3] }'],
    [
      "a library's path that starts at its caller",
      { "main.tf": 'locals { a = [file("a"), file("${path.root}/a")] }', ...LIBRARY },
    ],
    ["a check block only warns", `locals { no = false }\ncheck "c" {\n${rule("assert", "local.no")}\n}`],
  ])("%s", (_, files) => expect(found(files)).toEqual([]));
});

test("the instances, like a check, have no error for a missing file that Git ignores", () => {
  const main = 'locals { a = [file("build/a.zip"), file("b.zip")] }';
  const fileSystem = new MemoryFileSystem({ "/r/main.tf": main, "/r/.gitignore": "build/", "/r/.git/HEAD": "" });
  const diagnostics = instancesOf(loadConfig("/r", { env: {}, fileSystem })).diagnostics();
  expect(diagnostics).toMatchObject([{ detail: expect.stringContaining('"b.zip"') }]);
});

test("a limit is a warning", () => {
  const diagnostics = errorsIn('resource "a_b" "c" { count = 1e9 }');
  expect(diagnostics).toMatchObject([{ code: "values-not-checked", severity: "warning" }]);
});

test("no message quotes a tfvars file or a sensitive value", () => {
  const main = `
    variable "word" {}
    variable "checked" {
      validation {
        condition     = var.checked == ""
        error_message = "Not \${lower(var.checked)}."
      }
      ${rule("validation", 'var.checked == ""')}
    }
    variable "map" { type = map(number) }
    variable "keys" {}
    variable "hidden" {
      default   = "SEKRET"
      sensitive = true
    }
    locals {
      a = { a = 1 }[lower(var.word)]
      b = file(var.word)
      c = var.keys.SEKRE
      d = regex("(\${var.word}", "")
      e = file(var.hidden)
      f = { a = 1 }["plain"]
    }`;
  const tfvars = 'checked = "SEKRET"\nword = "SEKRET"\nmap = { SEKRET = "x" }\nkeys = { SEKRET = 1 }';
  const details = errorsIn({ "main.tf": main, "terraform.tfvars": tfvars }).map(({ detail }) => detail);
  expect(details).toHaveLength(9);
  expect(details.join()).not.toMatch(/sekret/i);
  expect(details.join()).toMatch(/"plain".*: Too small\./);
});

test.each([
  ["sensitive-output", 'output "o" { value = sensitive(1) }'],
  ["invalid-root-output", 'output "o" {\nvalue = 1\nephemeral = true\n}'],
  ["invalid-root-output", 'output "o" {\nvalue = 1\ndeprecated = "No."\n}'],
])("only a root is held to %s", (code, text) => {
  expect(found({ "main.tf": text, ...BACKEND })).toEqual([`${code} main.tf:1`]);
  expect(found({ "main.tf": text, ...LIBRARY })).toEqual([]);
  expect(found(text)).toEqual([]);
});

test.each([
  ["hashicorp/a", ["misplaced-ephemeral main.tf:2"]],
  ["other/a", []],
])("which arguments of %s may be write-only", (source, expected) => {
  const main = 'variable "e" { ephemeral = true }\nresource "a_b" "c" { body = var.e }';
  const versions = `terraform {\nrequired_providers {\na = { source = "${source}" }\n}\n}`;
  expect(found({ "main.tf": main, "versions.tf": versions })).toEqual(expected);
});

test.each(["sensitive", "ephemeral"])("no message shows a value that is %s", (mark) => {
  const uses = ["var.s", "nonsensitive(sensitive(var.s))", "ephemeralasnull(var.s)"].filter(
    (use) => mark === "ephemeral" || !use.startsWith("non"),
  );
  const locals = uses.map((use, index) => `l${index} = { a = 1 }[${use}]`).join("\n");
  const main = `variable "s" {\ndefault = "hunter2"\n${mark} = true\n}\nlocals {\n${locals}\n}`;
  const errors = errorsIn({ "main.tf": main, ...BACKEND });
  expect(errors).not.toEqual([]);
  expect(errors.map(({ detail }) => detail).join()).not.toContain("hunter2");
});

test.each([
  ["number", "opentofu", ["invalid-repetition main.tf:1"]],
  ["object({})", "opentofu", ["invalid-repetition main.tf:1"]],
  ["string", "opentofu", []],
  ["any", "opentofu", []],
  ["number", "terraform", []],
])("for_each over an empty set of %s in %s", (type, engine, expected) => {
  const text = `resource "a_b" "c" { for_each = var.set }\nvariable "set" {\ntype = set(${type})\ndefault = []\n}`;
  expect(found({ "main.tf": text, ...BACKEND }, { engine })).toEqual(expected);
});
