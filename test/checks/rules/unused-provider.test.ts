import { expect, test } from "vitest";
import { calls, places, providerAddress, REMOTE, requires, stateOf, uses } from "../support.js";

const CODE = "unused-provider";

const DECLARED = { "versions.tf": requires({ aws: ">= 5.0" }) };

test("finds an entry that nothing uses", () => {
  expect(places(CODE, { ...DECLARED, "main.tf": calls("a"), "a/main.tf": uses("tls_key") })).toEqual(["versions.tf:3"]);
});

test.each([
  ["a resource", { "main.tf": uses("aws_vpc") }],
  ["a provider argument", { "main.tf": uses("other_thing", "provider = aws") }],
  ["a function", { "main.tf": 'output "a" { value = "${provider::aws::arn_parse("a")}" }' }],
  ["a function in JSON", { "main.tf.json": '{"locals": {"a": "${provider::aws::f()}"}}' }],
  ["an ephemeral resource", { "main.tf": 'ephemeral "aws_secret" "a" {}' }],
  ["an action", { "main.tf": 'action "aws_invoke" "a" {}' }],
  ["a provider block", { "main.tf": 'provider "aws" { region = "a" }' }],
  ["a removed block", { "main.tf": "removed { from = aws_vpc.a }" }],
  ["a grandchild that inherits", { "main.tf": calls("a"), "a/main.tf": calls("b"), "a/b/main.tf": uses("aws_vpc") }],
  ["a call that passes it", { "main.tf": calls("a", "./a", "providers = { aws = aws }"), "a/main.tf": "" }],
  ["a module that is not installed", { "main.tf": calls("far", REMOTE) }],
  ["a test", { "a.tftest.hcl": 'mock_provider "aws" {}' }],
  ["the state", { "terraform.tfstate": stateOf(providerAddress("aws")) }],
])("%s counts as a use", (_, files) => {
  expect(places(CODE, { ...DECLARED, ...files })).toEqual([]);
});
