import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyFix, check, loadConfig, planFixes, providerTypes } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { ROOTS, repositories } from "./repositories.js";

function standing(folder, root, engine) {
  const { config, valid } = loadConfig(join(folder, root), { engine });
  return { loads: valid, passes: check(join(folder, root), { engine }).valid, providers: providerTypes(config).join() };
}

test("no fix makes any root fail under either engine, or changes the providers of one that was not named", () => {
  let fixed = 0;
  const property = fc.property(repositories, ({ files, given, engine }) => {
    const folder = tempTree(files);
    const views = ROOTS.flatMap((root) => ["terraform", "opentofu"].map((engine) => ({ root, engine })));
    const before = views.map(({ root, engine }) => standing(folder, root, engine));
    const plan = () =>
      planFixes(
        given.map((root) => join(folder, root)),
        { engine, within: folder },
      );
    fixed += plan().filter(applyFix).length;
    for (const [index, { root, engine }] of views.entries()) {
      if (!before[index].loads) continue;
      const after = standing(folder, root, engine);
      expect([after.loads, after.passes || !before[index].passes]).toEqual([true, true]);
      if (!given.includes(root)) expect(after.providers).toBe(before[index].providers);
    }
    expect(plan()).toEqual([]);
  });
  fc.assert(property, { seed: 15, numRuns: Number(process.env.FUZZ_RUNS ?? 40) });
  expect(fixed).toBeGreaterThan(10);
});
