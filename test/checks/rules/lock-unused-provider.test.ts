import { expect, test } from "vitest";
import { calls, locks, places, providerAddress, REMOTE, stateOf, uses } from "../support.js";

const CODE = "lock-unused-provider";

const TREE = { "main.tf": uses("aws_vpc"), ".terraform.lock.hcl": locks("aws", "5.0.0") + locks("tls", "4.0.0") };
const TESTS = { "a.tftest.hcl": 'run "a" {\n  module { source = "./a" }\n}', "a/main.tf": uses("tls_key") };

test("finds a surplus entry", () => {
  expect(places(CODE, TREE)).toEqual([".terraform.lock.hcl:4"]);
});

test.each([
  ["a module that is not installed", { "far.tf": calls("far", REMOTE) }, {}],
  ["the state", { "terraform.tfstate": stateOf(providerAddress("tls")) }, {}],
  ["a test", TESTS, {}],
  ["a test that was left out", TESTS, { tests: false }],
])("%s may need it", (_, files, options) => {
  expect(places(CODE, { ...TREE, ...files }, options)).toEqual([]);
});
