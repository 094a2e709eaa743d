import fc from "fast-check";
import { expect, test } from "vitest";
import { minimalConflict } from "../../src/versions/conflict.js";
import { Constraints } from "../../src/versions/constraints.js";
import { parseVersion } from "../../src/versions/version.js";
import { boundSetters, VersionSet } from "../../src/versions/version-set.js";

const provider = (text) => Constraints.parse(text, "provider");

test.each([
  [">= 5.0, ~> 5.7, != 5.9.0, != 4.0.0", ">= 5.7.0, < 6.0.0, != 5.9.0"],
  ["> 1.0.0, < 1.0.1", "no version"],
  ["> 1.0.0, < 1.0.1, 1.0.1-rc.1", "1.0.1-rc.1"],
  ["> 1.0.0, < 1.0.2, != 1.0.1", "no version"],
  ["> 1.0.0, <= 1.0.1, != 1.0.1+a", "1.0.1"],
  ["1.0.0+a, != 1.0.0", "1.0.0+a"],
  ["1.0.0+a, 1.0.0", "no version"],
  ["< 0.0.1", "no version"],
  ["> 1.0.9, < 1.1.0", "> 1.0.9, < 1.1.0"],
])("%s leaves %s", (text, left) => {
  expect(new VersionSet(provider(text)).toString()).toBe(left);
});

test("names every item that sets a bound", () => {
  const items = [">= 1.0", "~> 1.2", ">= 1.2.0", "<= 2.0", "!= 1.5"];
  expect(boundSetters(items, provider)).toEqual({ floor: ["~> 1.2", ">= 1.2.0"], ceiling: ["~> 1.2"] });
  expect(boundSetters([">= 1"], provider).ceiling).toEqual([]);
});

test("finds a conflict that takes thousands of items", () => {
  const needed = [">= 1.0.0", "< 1.0.3000", ...Array.from({ length: 3000 }, (_, i) => `!= 1.0.${i}`)];
  expect(minimalConflict([">= 0.5", ...needed, "!= 1.0.7", "!= 2.0.0"], provider)).toEqual(needed);
});

const SUFFIXES = { provider: ["-a", "-b.1", "+x"], core: [".0", ".1", "+x"] };
const upTo = (last) => Array.from({ length: last + 1 }, (_, i) => i);
// One step wider than anything that a term names.
const RELEASES = upTo(2).flatMap((x) => upTo(2).flatMap((y) => upTo(4).map((z) => `${x}.${y}.${z}`)));

function constraintTexts(dialect, narrow) {
  const number = fc.nat(narrow ? 0 : 1);
  const plain = fc.tuple(number, number, fc.nat(3)).map((numbers) => numbers.join("."));
  const version = fc.oneof(
    { weight: 6, arbitrary: plain },
    { weight: 1, arbitrary: plain.chain((text) => fc.constantFrom(text.slice(0, 1), text.slice(0, 3))) },
    { weight: 2, arbitrary: fc.tuple(plain, fc.constantFrom(...SUFFIXES[dialect])).map((parts) => parts.join("")) },
  );
  const operators = narrow ? ["!=", "!=", "!=", "!=", ">=", "<="] : ["=", "!=", ">", ">=", "<", "<=", "~>"];
  const term = fc.tuple(fc.constantFrom(...operators), version).map((parts) => parts.join(" "));
  const item = fc.array(term, { minLength: 1, maxLength: 2 }).map((terms) => terms.join(", "));
  return fc.array(item, { minLength: 1, maxLength: narrow ? 8 : 4 });
}

test.each([
  ["provider", false],
  ["provider", true],
  ["core", false],
  ["core", true],
])("agrees with brute force: %s, mostly != terms: %s", (dialect, narrow) => {
  const grid = RELEASES.map((text) => parseVersion(text, dialect));
  const satisfiable = (list) => {
    const merged = Constraints.merge(list, dialect);
    const named = merged.terms.filter((term) => term.operator === "=" && dialect === "provider");
    return [...grid, ...named.map((term) => term.version)].some((version) => merged.allows(version));
  };
  const property = fc.property(constraintTexts(dialect, narrow), (texts) => {
    const items = texts.map((text) => Constraints.parse(text, dialect));
    const conflict = minimalConflict(items, (item) => item);
    expect(new VersionSet(Constraints.merge(items)).isEmpty).toBe(!satisfiable(items));
    expect(conflict === undefined).toBe(satisfiable(items));
    if (!conflict) return;
    expect(satisfiable(conflict)).toBe(false);
    for (const item of conflict) expect(satisfiable(conflict.filter((other) => other !== item))).toBe(true);
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
