import { describe, expect, test } from "vitest";
import { Problem } from "../../src/util/wording.js";
import { Constraints } from "../../src/versions/constraints.js";
import { compareVersions, parseVersion } from "../../src/versions/version.js";
import { answerOf, ENGINES, readVectors } from "./vectors.js";

const parse = (text, dialect, engine?) =>
  text === null ? Constraints.none(dialect) : Constraints.parse(text, dialect, engine);
const hasHugeNumber = (text) => /\d{16}/.test(text ?? "");

describe.each(ENGINES)("%s", (engine) => {
  describe.each(["provider", "module"])("%s constraints", (dialect) => {
    const { versions, vectors, selections } = readVectors(`${dialect}-constraints`);

    test.each(vectors)("$constraint", (vector) => {
      const expected = answerOf(vector, engine);
      const constraints = parse(vector.constraint, dialect, engine);
      if (hasHugeNumber(vector.constraint)) return expect(constraints.message).toMatch(/too large/);
      if (!expected.valid) return expect(constraints).toBeInstanceOf(Problem);
      expect(versions.filter((version) => constraints.allows(version))).toEqual(expected.matches);
      expect(constraints.newest(versions) ?? null).toBe(expected.selected);
      if (dialect === "provider") return expect(constraints.toString()).toBe(expected.canonical);
      const kept = versions.filter((version) => constraints.keeps(version) && !constraints.allows(version));
      expect(kept).toEqual(expected.alsoKept ?? []);
    });

    test.each(selections)("$constraint selects from $available", (vector) => {
      const newest = parse(vector.constraint, dialect, engine).newest(vector.available);
      expect(newest ? parseVersion(newest, dialect).toString() : null).toBe(answerOf(vector, engine).selected);
    });
  });

  const core = readVectors("core-constraints");
  test.each(core.vectors)("required_version $constraint", (vector) => {
    const { result } = answerOf(vector, engine);
    const constraints = parse(vector.constraint, "core", engine);
    if (hasHugeNumber(vector.constraint)) expect(constraints.message).toMatch(/too large/);
    else if (result === "invalid") expect(constraints.message).not.toMatch(/^$|prerelease/);
    else if (result === "prerelease") expect(constraints.message).toMatch(/prerelease/);
    else expect(constraints.allows(core.engines[engine === "opentofu" ? "tofu" : engine])).toBe(result === "satisfied");
  });
});

const providers = readVectors("provider-constraints");
test.each(providers.merged)("merges $constraints", ({ constraints, canonical, selected }) => {
  const merged = Constraints.merge(constraints.map((text) => parse(text, "provider")));
  expect([merged.toString(), merged.newest(providers.versions) ?? null]).toEqual([canonical, selected]);
});

test.each(providers.ordering)("orders provider version $version", ({ version, above, below }) => {
  const others = providers.ordering.map((entry) => entry.version);
  const meeting = (operator) =>
    others.filter((other) => parse(`${version}, ${operator} ${other}`, "provider").allows(version));
  expect([meeting(">"), meeting("<")]).toEqual([above, below]);
});

test("a dash with no prerelease must end a provider version", () => {
  expect(parse("1.2.3-+a", "provider")).toBeInstanceOf(Problem);
  expect(parse("1.2.3-.a", "provider").toString()).toBe("1.2.3-.a");
});

test("orders the prereleases of modules as SemVer does", () => {
  const sorted = ["1.0.0-2", "1.0.0-10", "1.0.0-a", "1.0.0-a.1", "1.0.0-a.b", "1.0.0-b", "1.0.0", "1.0.0.1"];
  const versions = sorted.toReversed().map((text) => parseVersion(text, "module"));
  expect(versions.sort(compareVersions).map(String)).toEqual(sorted);
});

test("keeps the text as written, and merges repeats away", () => {
  expect(parse(">=1.2 ,<2", "provider").text).toBe(">=1.2 ,<2");
  const many = Array.from({ length: 20_000 }, (_, i) => parse(`>= 1.${i % 3}`, "provider"));
  expect(Constraints.merge(many).text).toBe(">= 1.0.0, >= 1.1.0, >= 1.2.0");
});

test("a prerelease of the engine meets what its release meets, but is never picked", () => {
  const constraints = parse(">= 1.9", "core");
  expect(constraints.allows("1.9.0-rc1")).toBe(true);
  expect(constraints.newest(["1.9.0", "1.10.0-rc1"])).toBe("1.9.0");
});

test.each([
  ["^1.2", '"~>"'],
  ["v1.2", 'leave out the "v"'],
  ["1.x", "wildcards"],
  [">= 1 < 2", "commas"],
  [">=  1.2", 'write ">= 1.2"'],
  [">=\u00a01.2", "invisible"],
  [">= 1,", "missing"],
])("says how to mend %j", (text, advice) => {
  expect(parse(text, "provider").message).toContain(advice);
});
