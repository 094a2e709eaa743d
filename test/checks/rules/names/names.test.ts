import { describe, expect, test } from "vitest";
import { check, loadConfig } from "../../../../src/index.js";
import { calls, findings, inMemory, places, REMOTE } from "../../support.js";
import { CHILD, MISTAKES, SOUND } from "./cases.js";

const errorsIn = (files, options?) =>
  check(".", inMemory(files, options))
    .diagnostics.filter(({ severity }) => severity === "error")
    .map(({ code }) => code);

describe.each(Object.entries(MISTAKES))("%s", (code, texts) => {
  test.each(texts)("is the one error of %j", (text) => {
    expect(errorsIn({ ...CHILD, "main.tf": text })).toEqual([code]);
  });
});

test.each(SOUND)("there is no error in %j", (text) => {
  expect(errorsIn({ ...CHILD, "main.tf": text })).toEqual([]);
});

describe("in a dynamic block", () => {
  const dynamic = (collection, content) => ({
    "main.tf": `variable "v" {}\nresource "a_b" "c" {\ndynamic "d" {\nfor_each = ${collection}\ncontent {\n${content}\n}\n}\n}\n`,
  });

  test("a mistake is an error only if the block is known to have content", () => {
    expect(errorsIn(dynamic("[1]", "x = var.x"))).toEqual(["undeclared-reference"]);
    expect(errorsIn(dynamic("[]", "x = var.x"))).toEqual([]);
    expect(errorsIn(dynamic("var.v", "x = var.x"))).toEqual([]);
    expect(places("latent-error", dynamic("var.v", "x = var.x"), { enable: ["latent-error"] })).toEqual(["main.tf:6"]);
  });

  test("the collection of an inner block always counts", () => {
    expect(errorsIn(dynamic("[]", 'dynamic "e" {\nfor_each = var.x\ncontent {}\n}'))).toEqual(["undeclared-reference"]);
  });
});

test("a branch counts where a root's own values take it", () => {
  const text = 'terraform {\nbackend "local" {}\n}\nvariable "on" {}\nlocals { l = var.on ? uper(1) : 1 }\n';
  expect(errorsIn({ "main.tf": text, "terraform.tfvars": "on = true" })).toEqual(["unknown-function"]);
  expect(errorsIn({ "main.tf": text, "terraform.tfvars": "on = false" })).toEqual([]);
});

test("a JSON string is a template only where it is evaluated", () => {
  const output = (fields) => ({ "main.tf.json": JSON.stringify({ output: { o: fields } }) });
  expect(errorsIn(output({ value: "${var." }))).toEqual(["invalid-template"]);
  expect(errorsIn(output({ value: "${var.x}" }))).toEqual(["undeclared-reference"]);
  expect(errorsIn(output({ value: "$${var.x}", description: "${var." }))).toEqual([]);
});

test("the type in a call of convert refers to nothing", () => {
  const text = "locals { l = convert(convert(var.x, number), list(object({ a = optional(string) }))) }";
  expect(errorsIn({ "main.tf": text })).toEqual(["undeclared-reference"]);
});

test("each engine has its own names", () => {
  const files = { "main.tf": 'locals { l = [tofu.workspace, urldecode("a")] }' };
  expect(errorsIn(files, { engine: "opentofu" })).toEqual([]);
  expect(check(".", inMemory(files, { engine: "terraform" })).diagnostics).toMatchObject([
    { code: "undeclared-reference", detail: expect.stringContaining("Only OpenTofu") },
    { code: "unknown-function", detail: expect.stringContaining("Only OpenTofu") },
  ]);
});

test("a provider block counts if a resource below it uses it, also for cycles", () => {
  const files = { "main.tf": `provider "aws" { region = var.x }\n${calls("m")}`, "m/main.tf": "" };
  expect(errorsIn(files)).toEqual([]);
  const user = 'data "aws_region" "r" {}\noutput "o" { value = data.aws_region.r.name }';
  expect(errorsIn({ ...files, "m/main.tf": user })).toEqual(["undeclared-reference"]);
  const looped = files["main.tf"].replace("var.x", "module.m.o");
  expect(errorsIn({ "main.tf": looped, "m/main.tf": user })).toEqual(["circular-reference"]);
});

test("modules that are not installed may use each other's outputs", () => {
  expect(errorsIn({ "main.tf": calls("a", REMOTE, "x = module.b.o") + calls("b", REMOTE, "x = module.a.o") })).toEqual(
    [],
  );
});

test("a cycle is reported once, in the module that closes it, with each step", () => {
  const files = {
    "main.tf": calls("a", "./m") + calls("b", "./m"),
    "m/main.tf": "locals {\na = local.b\nb = local.a\n}",
  };
  expect(findings("circular-reference", files)).toMatchObject([
    {
      detail: "local.a needs local.b, which needs local.a. Break the loop.",
      related: [{ message: "local.b needs local.a" }],
    },
  ]);
});

test("what loading has reported is not reported again", () => {
  const text = 'locals {\na = local.b\nb = local.a\n}\nmodule "m" { source = local.a }\nmodule "n" { source = var.x }';
  const options = inMemory({ "main.tf": text }, { engine: "opentofu" });
  expect(check(".", options).diagnostics).toHaveLength(loadConfig(".", options).diagnostics.length);
});

test("nothing is undeclared in a module that could not be read whole", () => {
  expect(errorsIn({ "main.tf": "locals { l = var.x }", "variables.tf": 'variable "x {}' })).toEqual(["syntax-error"]);
});

describe("unused declarations", () => {
  const enable = ["unused-variable", "unused-local", "unused-data-source"];
  const files = {
    "main.tf": `
      variable "used" {}
      variable "validated" {
        validation {
          condition     = var.validated != ""
          error_message = "No."
        }
      }
      locals {
        idle   = var.used
        tested = 1
      }
      data "a_b" "idle" {}
      data "a_b" "awaited" {}
      resource "a_b" "c" { depends_on = [data.a_b.awaited] }`,
    "main.tftest.hcl": 'run "r" {\nassert {\ncondition = local.tested == 1\nerror_message = "No."\n}\n}',
  };

  test("are found on request", () => {
    expect(enable.map((code) => places(code, files, { enable }))).toEqual([
      ["main.tf:3"],
      ["main.tf:10"],
      ["main.tf:13"],
    ]);
  });

  test("are left alone by default", () => {
    expect(enable.flatMap((code) => places(code, files))).toEqual([]);
  });
});

test("a module with too many doubtful names says that it was not checked in full", () => {
  const files = { "main.tf": `variable "v" {}\nlocals { l = var.v ? [${"f(),".repeat(50_001)}] : [] }` };
  expect(places("names-not-checked", files)).toEqual(["main.tf:2"]);
});
