import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { formatCheck } from "../../src/reports/check.js";
import { calls, inMemory, requires } from "../checks/support.js";

const result = check(
  [".", "absent"],
  inMemory({
    "main.tf": requires({ aws: "< 5.0" }) + calls("a", "./a, 100%"),
    "a, 100%/main.tf": `${requires({ aws: "5.0.0" })}/* 😀 */ provider "tls" {}\n`,
  }),
);

test("SARIF fits its schema, with encoded paths and UTF-16 columns", () => {
  // The schema declares draft 4, from which it takes only the spelling of "id".
  const {
    id: _,
    $schema: __,
    ...schema
  } = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const log = JSON.parse(formatCheck(result, "sarif"));
  ajv.validate(schema, log);
  expect(ajv.errors).toBeNull();
  expect(ajv.validate(schema, { ...log, runs: [{ ...log.runs[0], other: 1 }] })).toBe(false);
  const [{ results, tool }] = log.runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
    result.diagnostics.map(({ code }) => code),
  );
  expect(results.find(({ ruleId }) => ruleId === "undeclared-provider").locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "a%2C%20100%25/main.tf" },
    region: { startLine: 6, startColumn: 10, endLine: 6, endColumn: 24 },
  });
});

test("each GitHub annotation is one line, with its properties escaped", () => {
  const lines = formatCheck(result, "github").trimEnd().split("\n");
  expect(lines).toHaveLength(result.diagnostics.length + 1);
  expect(lines[0]).toMatch(/^::error title=.* \[not-a-folder\]::absent does not exist/);
  expect(lines).toContainEqual(
    expect.stringMatching(/^::warning file=a%2C 100%25\/main.tf,line=6,endLine=6,col=9,endColumn=23,title=/),
  );
  expect(lines).toContainEqual(expect.stringMatching(/constraint-conflict.*%0Aa, 100%25\/main.tf:3:/));
});

test("JSON and text count alike", () => {
  expect(JSON.parse(formatCheck(result, "json"))).toMatchObject({
    valid: false,
    complete: false,
    error_count: 2,
    warning_count: 3,
  });
  expect(formatCheck(result)).toContain("2 errors, 3 warnings. The check is incomplete");
});
