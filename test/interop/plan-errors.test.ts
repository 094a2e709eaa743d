// `MUTATE=folder,folder FUZZ_RUNS=200 npm run test:interop -- plan-errors -t slip` tries slips in real roots.
import { resolve } from "node:path";
import pLimit from "p-limit";
import { describe, expect, test } from "vitest";
import { planCases } from "../support/oracle/cases.js";
import { errorsIn, treeAt } from "../support/oracle/check.js";
import { mutantsOf } from "../support/oracle/mutations.js";
import { verdictOf } from "../support/oracle/verdict.js";
import { ENGINES } from "../support/programs.js";
import { randomPlan } from "../support/random-plan.js";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const RUNS = Number(process.env.FUZZ_RUNS ?? 12);
const FOLDERS = process.env.MUTATE?.split(",");
const HOUR = 3_600_000;

const limit = pLimit(2);
const inTurns = (items, work) => Promise.all(items.map((item) => limit(() => work(item))));

describe.each(ENGINES)("$program", ({ engine, program }) => {
  test("refuses just the cases that are recorded as refused", { timeout: HOUR }, async () => {
    const wrong = await inTurns(planCases(engine), async ({ name, files, code }) => {
      const { verdict } = await verdictOf(program, files);
      return verdict === (code ? "refuses" : "plans") ? [] : `${name}: ${verdict}`;
    });
    expect(wrong.flat()).toEqual([]);
  });

  const trees = FOLDERS
    ? FOLDERS.map((name) => ({ name, ...treeAt(resolve(name)) }))
    : [0, 1, 2].map((n) => ({
        name: `tree ${SEED + n}`,
        files: randomPlan(SEED + n, engine === "opentofu"),
        root: ".",
      }));

  test.each(trees)("refuses a slip in $name just where check does", { timeout: HOUR }, async ({ files, root }) => {
    expect(await verdictOf(program, files, root)).toEqual({ verdict: "plans" });
    const differences = await inTurns(mutantsOf(files, SEED, RUNS), async ({ slip, files: mutant }) => {
      const { verdict, error } = await verdictOf(program, mutant, root);
      const [found] = errorsIn(mutant, engine, root);
      if (verdict === "refuses" && !found) return `missed ${error}: ${slip}`;
      return verdict === "plans" && found ? `false ${found.code}: ${slip}` : [];
    });
    expect(differences.flat()).toEqual([]);
  });
});
