import { expect, test } from "vitest";
import { calls, places, REMOTE } from "../support.js";

const CODE = "unknown-module-argument";

test.each(["terraform", "opentofu"])("%s: an argument that is no variable", (engine) => {
  const files = {
    "main.tf": calls("a", "./a", "sise = 1") + calls("b", "./a", "size = 1"),
    "a/main.tf": 'variable "size" {}',
  };
  expect(places(CODE, files, { engine })).toEqual(["main.tf:3"]);
});

test("says nothing of a module that is not installed", () => {
  expect(places(CODE, { "main.tf": calls("a", REMOTE, "size = 1") }, { engine: "opentofu" })).toEqual([]);
});
