import { expect, test } from "vitest";
import { backend } from "../../support/code.js";
import { calls, places } from "../support.js";

const CODE = "invalid-backend-type";

test.each([
  ["s3", "terraform", []],
  ["s4", "terraform", ["main.tf:2"]],
  ["no-such", "terraform", ["main.tf:2"]],
  ["oci", "terraform", []],
  ["oci", "opentofu", ["main.tf:2"]],
])("%s in %s", (type, engine, expected) => {
  expect(places(CODE, { "main.tf": backend(type) }, { engine })).toEqual(expected);
});

test("the backend of a called module is never used", () => {
  expect(places(CODE, { "main.tf": calls("a"), "a/main.tf": backend("s4") })).toEqual([]);
});

test.each([
  ['"local"', []],
  ['"s4"', ["a/main.tf:1"]],
  ["var.type", []],
])("a remote state with the backend %s", (type, expected) => {
  const state = `data "terraform_remote_state" "a" { backend = ${type} }`;
  expect(places(CODE, { "main.tf": calls("a"), "a/main.tf": state })).toEqual(expected);
});
