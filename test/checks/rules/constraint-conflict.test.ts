import fc from "fast-check";
import { expect, test } from "vitest";
import { Constraints } from "../../../src/index.js";
import { calls, findings, installed, lineOf, places, REMOTE, requires } from "../support.js";

const CODE = "constraint-conflict";

const treeOf = (texts) => ({
  "main.tf": texts.map((_, index) => calls(`m${index}`)).join(""),
  ...Object.fromEntries(texts.map((text, index) => [`m${index}/main.tf`, requires({ aws: text })])),
});
const culprits = (texts) =>
  findings(CODE, treeOf(texts)).flatMap((item) =>
    [item, ...item.related].map((part) => texts[Number(/\d+/.exec(lineOf(part)))]),
  );

test.each([
  [
    [">= 4.0", "~> 5.7", "!= 5.8.0", ">= 6.0"],
    ["~> 5.7", ">= 6.0"],
  ],
  [
    ["> 1.0.0", "< 1.0.1"],
    ["> 1.0.0", "< 1.0.1"],
  ],
  [["> 1.0.0", "< 1.0.1", "1.0.1-rc.1"], []],
  [
    [">= 1.0", "> 1.0.0, < 1.0.2", "!= 1.0.1"],
    ["> 1.0.0, < 1.0.2", "!= 1.0.1"],
  ],
  [[">= 1.0", "> 2.0, < 1.0"], ["> 2.0, < 1.0"]],
  [[">= 1.0", "< 2.0"], []],
])("in %j it blames %j", (texts, blamed) => {
  expect(culprits(texts)).toEqual(blamed);
});

test("agrees with brute force on whether a version fits, and blames a minimal set", () => {
  const numbers = (count) => [...Array(count).keys()];
  const grid = numbers(4).flatMap((major) =>
    numbers(4).flatMap((minor) => numbers(6).map((patch) => `${major}.${minor}.${patch}`)),
  );
  const fits = (texts) => {
    const all = Constraints.parse([">= 0.0.0", ...texts].join(", "), "provider");
    return grid.some((version) => all.allows(version));
  };
  const term = fc
    .tuple(
      fc.constantFrom("=", "!=", "!=", ">", ">=", "<", "<=", "~>"),
      fc.integer({ min: 1, max: 2 }),
      fc.nat(1),
      fc.nat(2),
    )
    .map(([operator, ...parts]) => `${operator} ${parts.join(".")}`);
  const constraint = fc.array(term, { minLength: 1, maxLength: 2 }).map((terms) => terms.join(", "));
  fc.assert(
    fc.property(fc.array(constraint, { minLength: 1, maxLength: 5 }), (texts) => {
      const blamed = culprits(texts);
      expect(blamed.length === 0).toBe(fits(texts));
      if (blamed.length > 0) expect(fits(blamed)).toBe(false);
      for (const index of blamed.keys()) expect(fits(blamed.toSpliced(index, 1))).toBe(true);
    }),
    { seed: 4, numRuns: 400 },
  );
});

test("a clash that two roots share is one finding, and two clashes with one module are two", () => {
  const root = (other) => calls("a", "../old") + calls("b", `../${other}`);
  const files = {
    "r1/main.tf": root("new"),
    "r2/main.tf": root("new"),
    "r3/main.tf": root("newer"),
    "old/main.tf": requires({ aws: "< 5.0" }),
    "new/main.tf": requires({ aws: ">= 5.0" }),
    "newer/main.tf": requires({ aws: ">= 5.0" }),
  };
  const found = findings(CODE, files, { roots: ["r1", "r2", "r3"] });
  expect(found.map(({ related }) => related.map(lineOf))).toEqual([["new/main.tf:3"], ["newer/main.tf:3"]]);
});

test("a clash stands whatever a missing module says", () => {
  const files = {
    "main.tf": requires({ aws: "< 5.0" }) + calls("a") + calls("r", REMOTE),
    "a/main.tf": requires({ aws: "5.0.0" }),
  };
  expect(places(CODE, files)).toEqual(["main.tf:3"]);
});

test("names a constraint of a downloaded module by its call", () => {
  const files = {
    "main.tf": requires({ aws: ">= 6.0" }) + calls("far", REMOTE),
    ...installed("far", requires({ aws: "< 6.0" })),
  };
  expect(findings(CODE, files)[0].detail).toContain('"< 6.0" (in a remote module that main.tf calls)');
});
