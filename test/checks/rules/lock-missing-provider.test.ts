import { expect, test } from "vitest";
import { calls, findings, locks, providerAddress, stateOf, uses } from "../support.js";

const CODE = "lock-missing-provider";

const LOCK = { ".terraform.lock.hcl": locks("aws", "5.0.0") };
const missing = (files, options?) => findings(CODE, files, options).map(({ detail }) => detail.split(" ")[0]);

test("covers called modules, test runs and the state, but not the built-in provider", () => {
  const files = {
    ...LOCK,
    "main.tf": uses("aws_vpc") + uses("terraform_data") + calls("a"),
    "a/main.tf": uses("null_resource"),
    "a.tftest.hcl": 'run "a" {\n  module { source = "./b" }\n}',
    "b/main.tf": uses("random_id"),
    "terraform.tfstate": stateOf(providerAddress("tls")),
  };
  expect(missing(files)).toEqual(["null", "random", "tls"].map((name) => `registry.terraform.io/hashicorp/${name}`));
});

test("no lock file is fine, but an empty one is not", () => {
  expect(missing({ "main.tf": uses("aws_vpc") })).toEqual([]);
  expect(missing({ "main.tf": uses("aws_vpc"), ".terraform.lock.hcl": "" })).toHaveLength(1);
});

test("claims nothing from a lock file or a module that it could not read", () => {
  expect(missing({ "main.tf": uses("aws_vpc"), ".terraform.lock.hcl": "provider {{" })).toEqual([]);
  expect(missing({ ...LOCK, "main.tf": `${uses("datadog_x")}terraform {` })).toEqual([]);
});
