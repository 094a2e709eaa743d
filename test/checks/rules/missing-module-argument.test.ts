import { expect, test } from "vitest";
import { calls, findings, places } from "../support.js";

const CODE = "missing-module-argument";

test.each(["terraform", "opentofu"])("%s: a variable with no default", (engine) => {
  const files = { "main.tf": calls("a"), "a/main.tf": 'variable "size" {}\nvariable "tier" { default = null }' };
  expect(findings(CODE, files, { engine }).map(({ detail }) => detail)).toEqual([expect.stringContaining('"size"')]);
});

test("a test run sets its module's variables elsewhere", () => {
  const files = {
    "main.tf": "",
    "a.tftest.hcl": 'run "a" {\n  module { source = "./a" }\n}',
    "a/main.tf": 'variable "size" {}',
  };
  expect(places(CODE, files, { engine: "opentofu" })).toEqual([]);
});
