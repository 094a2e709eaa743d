import { describe, expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";
import { randomPlan } from "../support/random-plan.js";

const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.FUZZ_RUNS ?? 8) }, (_, index) => FIRST_SEED + index);

/** A value with a word in place of each part that one of the masks marks. */
function merged(value, unknown, sensitive) {
  if (sensitive === true) return "(sensitive)";
  if (unknown === true) return "(unknown)";
  if (Array.isArray(value)) return value.map((item, index) => merged(item, unknown?.[index], sensitive?.[index]));
  if (value === null || typeof value !== "object") return value ?? null;
  const keys = Object.keys({ ...value, ...unknown });
  return Object.fromEntries(keys.map((key) => [key, merged(value[key], unknown?.[key], sensitive?.[key])]));
}

function argumentsOf(values, unknown, sensitive) {
  const { input, triggers_replace } = merged(values, unknown, sensitive);
  return { input, triggers_replace };
}

/** The engines lose the mark where a function meets an unknown sensitive value, also for a later `!= null`. tftree keeps it. */
function withLostMarks(planned, listed) {
  if (listed === "(sensitive)" && ["(unknown)", true, "true", "TRUE", "pre-true"].includes(planned)) return listed;
  if (Array.isArray(planned)) return planned.map((item, index) => withLostMarks(item, listed?.[index]));
  if (planned === null || typeof planned !== "object") return planned;
  return Object.fromEntries(Object.entries(planned).map(([key, item]) => [key, withLostMarks(item, listed?.[key])]));
}

describe.each(ENGINES)("$engine", ({ engine, program }) => {
  test.each(SEEDS)("plans the instances and values that tftree lists, with seed %i", async (seed) => {
    const cwd = tempTree(randomPlan(seed, engine === "opentofu"));
    for (const step of [["get"], ["plan", "-out=plan", "-input=false"]]) {
      expect(await run(program, [...step, "-no-color"], { cwd })).toMatchObject({ status: 0 });
    }
    const plan = JSON.parse((await run(program, ["show", "-json", "plan"], { cwd })).stdout);
    const answer = JSON.parse((await tftree(["resources", "--json", "--engine", engine], { cwd })).stdout);

    expect(answer).toMatchObject({ diagnostics: [], unexpanded: [], complete: true });
    const listed = answer.resources.map((item) => [
      item.address,
      argumentsOf(item.values, item.unknown, item.sensitive),
    ]);
    const planned = (plan.resource_changes ?? []).map(({ address, change }) => [
      address,
      argumentsOf(change.after, change.after_unknown, change.after_sensitive),
    ]);
    expect(Object.fromEntries(listed)).toEqual(withLostMarks(Object.fromEntries(planned), Object.fromEntries(listed)));
    expect(answer.outputs.text.value).toEqual(plan.output_changes.text.after);
  });
});
