import { expect, test } from "vitest";
import { findings, providerAddress, stateOf, uses } from "../support.js";

const CODE = "legacy-state-provider";

const details = (...addresses) =>
  findings(CODE, { "main.tf": uses("aws_vpc"), "terraform.tfstate": stateOf(...addresses) }).map(
    ({ detail }) => detail,
  );

test("gives the command that mends it, once for each provider", () => {
  expect(details("provider.aws", "module.a.provider.aws.west", 'provider["registry.terraform.io/-/aws"]')).toEqual([
    expect.stringContaining("replace-provider registry.terraform.io/-/aws registry.terraform.io/hashicorp/aws"),
  ]);
});

test("accepts full addresses and the built-in provider", () => {
  expect(details(providerAddress("aws"), "provider.terraform")).toEqual([]);
});
