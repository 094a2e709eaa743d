import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { requirementsByModule } from "../../src/index.js";
import { ANSWERS_FILE, engineCases } from "../support/engine-cases.js";
import { findings, load, placeOf } from "../support/memory.js";

const ANSWERS = JSON.parse(readFileSync(ANSWERS_FILE, "utf8"));
const VERSIONS = { terraform: "1.15.5", opentofu: "1.11.5" };

function drawnProviders(config) {
  const lines = [...requirementsByModule(config)].flatMap(([address, needs]) => [
    address,
    ...Array.from(needs, ([fqn, { constraints }]) => `${address} ${fqn} ${constraints}`.trim()),
  ]);
  return lines.filter(Boolean).sort();
}

for (const { name, flags, files } of engineCases()) {
  test.each(Object.keys(ANSWERS[name]))(`${name} [%s]`, (engine) => {
    const answer = ANSWERS[name][engine];
    const loaded = load(files, { engine, engineVersion: VERSIONS[engine] });
    const errors = loaded.diagnostics.filter(({ severity }) => severity === "error");
    const lines = [...new Set(errors.flatMap(({ range }) => (range ? placeOf(range) : [])))].sort();
    const said = findings(loaded).join(", ");
    if (answer.errors) {
      expect(loaded.valid).toBe(false);
      expect(lines, said).toEqual(flags.includes(`+${engine}`) ? expect.arrayContaining(answer.errors) : answer.errors);
    } else {
      expect(loaded.valid && loaded.complete, said).toBe(true);
      expect(drawnProviders(loaded.config)).toEqual(answer.providers);
      if (!flags.includes(`+${engine}`)) expect(loaded.diagnostics.length > 0, said).toBe(answer.warns);
    }
  });
}
