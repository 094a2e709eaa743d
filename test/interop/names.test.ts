import { describe, expect, test } from "vitest";
import { CHILD, MISTAKES, SOUND } from "../checks/rules/names/cases.js";
import { tempTree } from "../support/folders.js";
import { ENGINES, run } from "../support/programs.js";

describe.each(ENGINES)("$program", ({ program }) => {
  /** What the first of `validate` and `plan` to fail says, if one does. */
  async function failure(text) {
    const cwd = tempTree({ ...CHILD, "main.tf": text });
    if (text.includes('"./m"')) await run(program, ["get"], { cwd });
    for (const command of ["validate", "plan"]) {
      const { status, stderr } = await run(program, [command, "-no-color"], { cwd });
      if (status !== 0) return stderr;
    }
    return undefined;
  }

  const SAYS = {
    "undeclared-reference": /undeclared/,
    "invalid-reference": /Invalid/,
    "misplaced-reference": /"each"|"count"|"self"|scoped/,
    "wrong-instance-key": /instance key|Unsupported attribute/,
    "unknown-function": /unknown function/,
    "wrong-argument-count": /function arguments/,
    "unknown-module-output": /Unsupported attribute/,
    "circular-reference": /Cycle|Self-ref/,
  };

  describe.each(Object.entries(MISTAKES))("%s", (code, texts) => {
    test.each(texts)("refuses %j", async (text) => expect(await failure(text)).toMatch(SAYS[code]));
  });

  test.each(SOUND)("accepts %j", async (text) => expect(await failure(text)).toBeUndefined());
});
