import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { inMemory } from "../checks/support.js";
import { refactoringCases } from "../support/refactoring-cases.js";

const errorsIn = (files, options = {}) =>
  check(".", inMemory(files, options)).diagnostics.filter(({ severity }) => severity === "error");

describe.each(["terraform", "opentofu"])("%s", (engine) => {
  test.each(refactoringCases(engine))("refuses: $isRefused, case %#", ({ isRefused, files }) => {
    expect(errorsIn(files, { engine }).length, files["main.tf"]).toBe(isRefused ? 1 : 0);
  });
});

const into = (to) => `import {\nto = ${to}\nid = "1"\n}\n`;

test.each([
  ['resource "a_b" "main" {}', "a_b.mian", 'There is no resource a_b.mian to import into. Did you mean "a_b.main"?'],
  [
    'variable "n" {}\nresource "a_b" "c" { for_each = var.n }',
    "a_b.c[0]",
    "There is no instance a_b.c[0] to import into: a_b.c has for_each, so its key is a string.",
  ],
])("says what is wrong with a target: %s", (text, to, detail) => {
  expect(errorsIn({ "main.tf": `${text}\n${into(to)}` }).map((error) => error.detail)).toEqual([detail]);
});

test.each([
  `variable "n" {}\nresource "a_b" "c" { count = var.n }\n${into("a_b.c[7]")}`,
  `variable "n" {}\nresource "a_b" "c" { count = var.n }\nmoved {\nfrom = a_b.c[0]\nto = a_b.d\n}`,
  `module "m" { source = "git::https://example.com/m.git?ref=v1" }\n${into("module.m.a_b.c")}`,
])("no error where the instances are not known: %s", (text) => expect(errorsIn({ "main.tf": text })).toEqual([]));
