import { expect, test } from "vitest";
import { calls, installed, places, REMOTE, requires, uses } from "../support.js";

const CODE = "undeclared-provider";

test.each([
  uses("aws_vpc") + uses("aws_subnet"),
  'data "aws_ami" "a" {}',
  'ephemeral "aws_secret" "a" {}',
  'action "aws_invoke" "a" {}',
  'provider "aws" {}',
  'locals { a = provider::aws::arn_parse("a") }',
  "locals { a = provider::terraform::encode_expr(1) }",
])("finds the first use in %j", (text) => {
  expect(places(CODE, { "main.tf": text })).toEqual(["main.tf:1"]);
});

test.each([
  uses("terraform_data"),
  requires({ aws: "1.0.0" }) + uses("aws_vpc"),
  'locals { a = "provider::aws::f()" }',
])("accepts %j", (text) => {
  expect(places(CODE, { "main.tf": text })).toEqual([]);
});

test("reports a shared module once, and a downloaded one never", () => {
  const files = {
    "main.tf": calls("a") + calls("far", REMOTE),
    "r2/main.tf": calls("a", "../a"),
    "a/main.tf": uses("aws_vpc"),
    ...installed("far", uses("aws_vpc")),
  };
  expect(places(CODE, files, { roots: [".", "r2"] })).toEqual(["a/main.tf:1"]);
});
