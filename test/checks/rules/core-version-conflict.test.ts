import { expect, test } from "vitest";
import { calls, findings, lineOf, places } from "../support.js";

const CODE = "core-version-conflict";

const tree = (root, child) => ({
  "main.tf": `terraform { required_version = "${root}" }\n${calls("a")}`,
  "a/main.tf": `terraform { required_version = "${child}" }`,
});

test("names both sides of a clash", () => {
  const [found] = findings(CODE, tree("~> 1.5.0", ">= 1.6"));
  expect([found, ...found.related].map(lineOf)).toEqual(["main.tf:1", "a/main.tf:1"]);
});

test("follows the dialect of required_version, in which ~> 1 has no ceiling", () => {
  expect(places(CODE, tree("~> 1", ">= 2.0"))).toEqual([]);
});
