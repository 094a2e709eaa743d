import { expect, test } from "vitest";
import { formatDiagnostic, providerRequirements } from "../../src/index.js";
import { engineCases } from "../support/engine-cases.js";
import { load } from "../support/memory.js";
import { FUZZ_SEED, fuzzRuns, mutate, Random } from "../support/random-hcl.js";

const VALUES = [
  "null",
  "1",
  '"x"',
  "[]",
  "{}",
  "var.x",
  "[a.b[0]]",
  "f(1)",
  '"${"',
  "1e999",
  "[null]",
  "{ (null) = 1 }",
];

function damage(random, text) {
  const lines = text.split("\n");
  const at = random.below(lines.length);
  lines[at] = lines[at].replace(/(=|":) ?[^{},]+/, `$1 ${random.pick(VALUES)}`);
  return random.below(2) ? lines.join("\n") : mutate(random, text);
}

test("damaged files give diagnostics inside their files, and never an exception", () => {
  const random = new Random(FUZZ_SEED);
  const cases = engineCases();
  let seen = 0;
  for (let run = fuzzRuns(4000); run > 0; run--) {
    const files = { ...random.pick(cases).files };
    const name = random.pick(Object.keys(files));
    for (let edits = 1 + random.below(3); edits > 0; edits--) files[name] = damage(random, files[name]);
    const { config, diagnostics } = load(files, {
      engine: random.pick(["terraform", "opentofu"]),
      engineVersion: "1.9.0",
    });
    providerRequirements(config);
    for (const item of diagnostics) {
      formatDiagnostic(item);
      const outside = [item, ...item.related].filter(
        ({ range }) =>
          range && !(0 <= range.start && range.start <= range.end && range.end <= range.source.text.length),
      );
      if (outside.length > 0) expect.unreachable(`${item.code} ${item.detail} in ${JSON.stringify(files[name])}`);
      seen++;
    }
  }
  expect(seen).toBeGreaterThan(fuzzRuns(4000));
}, 3_600_000);
