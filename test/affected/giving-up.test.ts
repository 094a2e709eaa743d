import { expect, test } from "vitest";
import { call } from "../support/code.js";
import { inMemory, local, resource, variable } from "./support.js";

/** Locals that each build on the one before, from a path. */
function chainOf(length, step) {
  const lines = Array.from({ length }, (_, index) => `l${index + 1} = ${step(`local.l${index}`)}`);
  return `locals {\nl0 = ["../x"]\n${lines.join("\n")}\n}\n${resource(`x = local.l${length}[0]`)}`;
}

test.each([
  ["an unknown source", variable("v") + call("${var.v}"), "unknown-calls"],
  ["an invalid source", call("modules"), "unknown-calls"],
  ["no source", 'module "m" {}', "unknown-calls"],
  ["a syntax error", 'module "m" {\n  source = = "../m"\n}', "unknown-calls"],
  ["a list that doubles 60 times", chainOf(60, (last) => `concat(${last}, ${last}, a.b.c)`), "unknown-path"],
  ["an unknown path", variable("v") + local("file(var.v)"), "unknown-path"],
  ["a path that may lead up from anywhere", variable("v") + local('file("${var.v}/x/..")'), "unknown-path"],
  [
    "a path that is cut at an unknown place",
    variable("v") + resource('x = substr("../x/y", 0, var.v)'),
    "unknown-path",
  ],
  ["a loop of locals", 'locals {\n  b = local.b\n  c = file("x/${local.b}")\n}', "unknown-path"],
])("a root with %s is listed with that reason", (_, main, code) => {
  const { roots } = inMemory({ "a/main.tf": call("../m"), "m/main.tf": main }).result("unrelated.txt");
  expect(roots.map(({ changes, diagnostics }) => [changes, diagnostics[0].code])).toEqual([[[], code]]);
});

test("a chain of 5,000 locals is followed to its end", () => {
  const affected = inMemory({ "a/main.tf": chainOf(5000, (last) => last) });
  expect(["x/y.txt", "unrelated.txt"].map((path) => affected(path))).toEqual(["a", ""]);
});

test.each(["a/terraform.tfvars", "a/env/prod.tfvars", "shared/all.tfvars"])("a broken %s lists the root", (path) => {
  const affected = inMemory({ "a/main.tf": variable("dir"), [path]: 'dir = { path = "../SEKRET"' });
  const { roots } = affected.result("x.txt");
  expect(roots.map(({ diagnostics }) => diagnostics[0].code)).toEqual(["unknown-variables"]);
  expect(JSON.stringify(roots)).not.toContain("SEKRET");
});

test("an encrypted tfvars file is unknown input, which leads nowhere by itself", () => {
  const main = variable("name", 'default = "x"') + local('file("../d/${var.name}.txt")');
  const affected = inMemory({ "a/main.tf": main, "a/terraform.tfvars": "\0GITCRYPT\0\x01" });
  expect(["d/y.txt", "e/y.txt"].map((path) => affected(path))).toEqual(["a", ""]);
  expect(affected.result("e/y.txt").diagnostics).toMatchObject([{ code: "encrypted-file" }]);
});

test("an encrypted tfvars file lists a root that hands on a variable whose default leads up", () => {
  const main = variable("code", 'default = "../src/a"') + resource("x = var.code");
  expect(inMemory({ "a/main.tf": main, "a/prod.tfvars": "\0GITCRYPT\0\x01" })("src/b/x.py")).toBe("a");
});

test.each([600, 1500, 12_000])("%i paths in one loop or as many calls hide none", (count) => {
  const numbers = Array.from({ length: count }, (_, index) => index);
  const affected = inMemory({
    "loop/main.tf": resource(`for_each = toset(${JSON.stringify(numbers.map((n) => `../src/f${n}`))})\n x = each.key`),
    "calls/main.tf": numbers.map((n) => call("../m", `f${n}`, `src = "../src/f${n}"`)).join(""),
    "m/main.tf": variable("src") + resource("x = var.src"),
  });
  expect(affected(`src/f${count - 1}/a.py`)).toBe("calls loop");
});

test("an override file neither hides a read nor keeps one that it replaces", () => {
  const affected = inMemory({
    "a/main.tf": resource('for_each = { k = "../old" }\n x = each.value\n y = "../replaced"'),
    "a/override.tf": resource('for_each = { k = "../new" }\n y = "../put"'),
  });
  expect(["old/x", "new/x", "replaced/x", "put/x"].map((path) => affected(path))).toEqual(["", "a", "", "a"]);
});
