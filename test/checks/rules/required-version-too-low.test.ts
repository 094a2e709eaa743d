import { expect, test } from "vitest";
import { calls, findings, installed, places, REMOTE } from "../support.js";

const CODE = "required-version-too-low";
const REMOVED = "removed {\n  from = a_b.old\n  lifecycle { destroy = false }\n}\n";
const requiresCore = (constraint) => `terraform {\n  required_version = "${constraint}"\n}\n`;

test.each([
  [">= 1.5", 1],
  ["~> 1.6.0", 1],
  ["< 2.0", 1],
  ["> 1.6.6", 1],
  [">= 1.7", 0],
  ["~> 1.7", 0],
  ["1.10.3", 0],
  [">= 1.5, < 1.0", 0],
])("%s with a removed block", (constraint, count) => {
  expect(places(CODE, { "main.tf": requiresCore(constraint) + REMOVED })).toHaveLength(count);
});

test("names the newest feature and its line, once", () => {
  const files = { "main.tf": `${requiresCore(">= 1.0")}${REMOVED}locals { a = templatestring(local.b, {}) }` };
  expect(findings(CODE, files)).toMatchObject([
    {
      detail: expect.stringContaining("templatestring(), which came in Terraform 1.9. Raise its lower bound to 1.9"),
      related: [{}],
    },
  ]);
});

test("a module speaks for those below it that have no constraint", () => {
  const root = requiresCore(">= 1.5") + calls("a");
  expect(places(CODE, { "main.tf": root, "a/main.tf": REMOVED })).toEqual(["main.tf:2"]);
  expect(places(CODE, { "main.tf": root, "a/main.tf": requiresCore(">= 1.7") + REMOVED })).toEqual([]);
  expect(places(CODE, { "main.tf": root, "a/main.tf": requiresCore(">= 1.6") + REMOVED })).toEqual(["a/main.tf:2"]);
  expect(
    places(CODE, { "main.tf": requiresCore(">= 1.5") + calls("far", REMOTE), ...installed("far", REMOVED) }),
  ).toEqual(["main.tf:2"]);
});

test("is silent with no constraint, and for what only tests or try() use", () => {
  expect(places(CODE, { "main.tf": REMOVED })).toEqual([]);
  const files = {
    "main.tf": `${requiresCore(">= 1.3")}locals { a = try(issensitive(1), false) }`,
    "a.tftest.hcl": 'mock_provider "aws" {}',
  };
  expect(places(CODE, files)).toEqual([]);
});

test("follows the releases of the root's engine", () => {
  const files = { "main.tf": requiresCore(">= 1.7") + REMOVED };
  expect(findings(CODE, files, { engine: "opentofu" })[0].detail).toContain("OpenTofu 1.10");
  const both = { ...files, "language.tf": 'language {\n  compatible_with { opentofu = ">= 1.12" }\n}' };
  expect(places(CODE, both, { engine: "opentofu" })).toEqual([]);
});
