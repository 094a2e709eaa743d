import { expect, test } from "vitest";
import { calls, installed, places, REMOTE, requires } from "../support.js";

const CODE = "unconstrained-provider";

const OPEN = requires({ aws: { source: "hashicorp/aws" } });

test.each([
  ["no constraint anywhere", { "main.tf": OPEN + calls("a"), "a/main.tf": OPEN }, ["main.tf:3"]],
  ["a constraint in another module", { "main.tf": OPEN + calls("a"), "a/main.tf": requires({ aws: ">= 5.0" }) }, []],
  ["a module that is not installed", { "main.tf": OPEN + calls("far", REMOTE) }, []],
  ["an entry in a downloaded module", { "main.tf": calls("far", REMOTE), ...installed("far", OPEN) }, []],
  ["a malformed constraint", { "main.tf": requires({ aws: "^5" }) }, []],
  ["the built-in provider", { "main.tf": requires({ terraform: { source: "terraform.io/builtin/terraform" } }) }, []],
])("%s", (_, files, expected) => {
  expect(places(CODE, files)).toEqual(expected);
});
