import { describe, expect, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";
import { randomRefactoring } from "../support/random-refactoring.js";

const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.FUZZ_RUNS ?? 6) }, (_, index) => FIRST_SEED + index);

async function succeed(program, cwd, ...steps) {
  for (const step of steps) expect(await run(program, step, { cwd })).toMatchObject({ status: 0 });
}

/** A repository whose commit is applied, and whose working tree has the refactoring. */
async function refactored(program, { before, after }) {
  const cwd = tempTree({ ...before, ".gitignore": ".terraform*\n*.tfstate*\nplan\n" });
  await succeed(
    "git",
    cwd,
    ["init"],
    ["add", "."],
    ["-c", "user.name=a", "-c", "user.email=a@a.test", "commit", "-mbefore"],
  );
  await succeed(program, cwd, ["get"], ["apply", "-auto-approve"]);
  return writeTree(cwd, after);
}

/** The engine's plan, in the words of tftree. */
async function planned(program, cwd) {
  await succeed(program, cwd, ["get"], ["plan", "-out=plan", "-no-color"]);
  const plan = JSON.parse((await run(program, ["show", "-json", "plan"], { cwd })).stdout);
  return plan.resource_changes.flatMap(({ address, previous_address, change: { actions, importing } }) => {
    const [first] = actions;
    const isKept = first === "no-op" || first === "update";
    const action = importing ? "import" : isKept && previous_address ? "move" : first;
    if (action === "no-op") return [];
    return { address, action, previous_address, arguments: first === "update" && !importing ? ["input"] : [] };
  });
}

const byAddress = (changes) => Object.fromEntries(changes.map(({ address, range, ...rest }) => [address, rest]));

describe.each(ENGINES)("$engine", ({ engine, program }) => {
  test.each(SEEDS)("plans the actions that tftree lists, with seed %i", async (seed) => {
    const cwd = await refactored(program, randomRefactoring(seed));
    const answer = await tftree(["resources", "--since", "HEAD", "--json", "--engine", engine], { cwd });
    const { changes, ...rest } = JSON.parse(answer.stdout);
    expect(rest).toMatchObject({ diagnostics: [], complete: true });
    expect(byAddress(changes)).toEqual(byAddress(await planned(program, cwd)));
  });

  test.each(SEEDS)("destroys nothing once --fix has written the moves, with seed %i", async (seed) => {
    const cwd = await refactored(program, randomRefactoring(seed, { withMoves: false }));
    const fixed = await tftree(["check", "--since", "HEAD", "--fix", "--strict", "--engine", engine], { cwd });
    expect(fixed).toMatchObject({ status: 0 });
    const others = (await planned(program, cwd)).filter(
      (change) => change.action !== "move" || change.arguments.length > 0,
    );
    expect(others).toEqual([]);
  });
});
