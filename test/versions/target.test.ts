import { expect, test } from "vitest";
import { conflictingItems } from "../../src/versions/conflict.js";
import { Constraints } from "../../src/versions/constraints.js";
import { movedConstraint, pinnedConstraint, raisedConstraint, widenedConstraint } from "../../src/versions/rewrite.js";
import { VersionTarget } from "../../src/versions/target.js";
import { parseVersion } from "../../src/versions/version.js";

const provider = (text) => Constraints.parse(text, "provider");
const module = (text) => Constraints.parse(text, "module");
const target = (text) => VersionTarget.parse(text, "provider");

test.each([
  ["6", "~> 6.28", true, false],
  ["6.x", "< 6.0", false, false],
  ["6.2", "~> 6.28", false, true],
  ["6.2", "!= 6.2.0", true, false],
  ["6.2.0", "!= 6.2.0", false, false],
  ["6.0.0", "6.41.0", false, true],
  ["6", ">= 7, < 5", false, false],
])("%s under %s", (version, text, allowed, passed) => {
  expect([target(version).isAllowedBy(provider(text)), target(version).isPassedBy(provider(text))]).toEqual([
    allowed,
    passed,
  ]);
});

test.each([
  ["~> 5.7", "6", "~> 6.0", ">= 5.7, < 7.0"],
  ["~>5", "6", "~>6", ">=5, <7"],
  ["~> 5.7", "6.30", "~> 6.30", ">= 5.7, < 7.0"],
  ["~> 5.7.1", "6", "~> 6.30.2", ">= 5.7.1, < 7.0.0"],
  ["5.1.0", "6", "6.30.2", ">= 5.1.0, < 7.0.0"],
  ["= 5.1.0", "6", "= 6.30.2", ">= 5.1.0, < 7.0.0"],
  [">= 4.0, < 6.0", "6", ">= 4.0, < 7.0", ">= 4.0, < 7.0"],
  [">=4,<6.5.0", "6.30", ">=4,<6.31.0", ">=4,<6.31.0"],
  ["<= 5.40.0", "6", "<= 6.30.2", "< 7.0.0"],
  ["~> 5.0, != 5.86.0", "6", "~> 6.0, != 5.86.0", ">= 5.0, < 7.0, != 5.86.0"],
  ["!= 6.30.2, < 6", "6.30.2", "< 7", "< 7"],
])("%s for %s", (text, version, moved, widened) => {
  const given = [provider(text), parseVersion("6.30.2", "provider"), target(version)];
  expect([movedConstraint(...given), widenedConstraint(...given)]).toEqual([moved, widened]);
});

test("a module's version keeps its style", () => {
  const pinned = ["1.0.0", "= v1.0.0", "~> 1.0"].map((text) => pinnedConstraint(module(text), "2.1.0"));
  expect(pinned).toEqual(["2.1.0", "= v2.1.0", "2.1.0"]);
  const raised = (text, release) => raisedConstraint(module(text), parseVersion(release, "module"));
  expect([raised("~> 1.0", "1.2.0"), raised("~> 1.0", "1.2.3"), raised(">= 1, < 3", "2.1.0")]).toEqual([
    "~> 1.2",
    "~> 1.0, >= 1.2.3",
    ">= 2.1, < 3",
  ]);
});

test("all that takes part in a conflict", () => {
  const involved = (...texts) => conflictingItems(texts, provider);
  expect(involved(">= 6", "< 6", ">= 1", "< 5", ">= 6")).toEqual([">= 6", "< 6", "< 5", ">= 6"]);
  expect(involved(">= 1.0.0, <= 1.0.1", "!= 1.0.0", "!= 2.0.0", "!= 1.0.1")).toEqual([
    ">= 1.0.0, <= 1.0.1",
    "!= 1.0.0",
    "!= 1.0.1",
  ]);
});
