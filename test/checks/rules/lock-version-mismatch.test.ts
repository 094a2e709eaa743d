import { expect, test } from "vitest";
import { calls, findings, lineOf, locks, requires } from "../support.js";

const CODE = "lock-version-mismatch";

const tree = (version, constraint) => ({
  "main.tf": requires({ aws: ">= 4.0" }) + calls("a") + calls("b", "./a"),
  "a/main.tf": requires({ aws: constraint }),
  ".terraform.lock.hcl": locks("aws", version),
});

test("names just the constraints that rule the version out", () => {
  const [found] = findings(CODE, tree("5.0.0", ">= 5.1"));
  expect([found, ...found.related].map(lineOf)).toEqual([".terraform.lock.hcl:2", "a/main.tf:3"]);
});

test.each([
  ["5.1.0", ">= 5.1", 0],
  ["5.1.0-rc.1", "5.1.0-rc.1", 0],
  ["5.2.0-rc.1", ">= 5.1", 1],
])("%s under %s", (version, constraint, count) => {
  expect(findings(CODE, tree(version, constraint))).toHaveLength(count);
});
