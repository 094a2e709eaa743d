import { describe, expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { ENGINES, run } from "../support/programs.js";
import { refactoringCases } from "../support/refactoring-cases.js";

describe.each(ENGINES)("$engine", ({ engine, program }) => {
  test.each(refactoringCases(engine))("refuses: $isRefused, case %#", async ({ isRefused, files }) => {
    const cwd = tempTree(files);
    if (files["main.tf"].includes('module "m"')) await run(program, ["get"], { cwd });
    const { status, stderr } = await run(program, ["plan", "-input=false", "-no-color"], { cwd });
    expect(status, files["main.tf"] + stderr).toBe(isRefused ? 1 : 0);
  });
});
