import { describe, expect, test } from "vitest";
import { planCases } from "../support/oracle/cases.js";
import { errorsIn } from "../support/oracle/check.js";
import { ENGINES } from "../support/programs.js";

describe.each(ENGINES)("as $engine", ({ engine }) => {
  test.each(planCases(engine))("$name", ({ files, code }) => {
    expect(errorsIn(files, engine)[0]?.code).toBe(code === "missed" ? undefined : code);
  });
});
