import { expect, test } from "vitest";
import { calls, findings, providerAddress, REMOTE, stateOf } from "../support.js";

const CODE = "orphaned-state-provider";

const AWS = providerAddress("aws");
const TREE = {
  "main.tf": `provider "aws" { alias = "west" }\n${calls("own")}${calls("plain")}`,
  "own/main.tf": 'provider "aws" { region = "a" }',
  "plain/main.tf": "",
};
const count = (address, files = {}, options = {}) =>
  findings(CODE, { ...TREE, ...files, "terraform.tfstate": stateOf(address) }, options).length;

test.each([
  [AWS, 0],
  [`${AWS}.west`, 0],
  [`module.own.${AWS}`, 0],
  [`${AWS}.east`, 1],
  [`module.plain.${AWS}`, 1],
  [`module.gone.${AWS}`, 1],
  [providerAddress("tls"), 0],
  ['provider["terraform.io/builtin/terraform"]', 0],
])("%s", (address, expected) => {
  expect(count(address)).toBe(expected);
});

test.each([`module.far.${AWS}`, `module.far.module.b.${AWS}`, providerAddress("tls")])(
  "a missing module may have %s",
  (address) => {
    expect(count(address, { "far.tf": calls("far", REMOTE) })).toBe(0);
  },
);

test("OpenTofu takes over a state that Terraform wrote", () => {
  expect(count(`${AWS}.west`, {}, { engine: "opentofu" })).toBe(0);
});
