import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { diagnostic } from "../../src/diagnostics/diagnostic.js";
import { check } from "../../src/index.js";
import { formatCheck } from "../../src/reports/findings/check.js";
import { formatDiagnostics } from "../../src/reports/findings/diagnostics.js";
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

const sarifOf = (found) => JSON.parse(formatCheck(found, "sarif")).runs[0];
const checkFiles = (files, options?) => check(".", inMemory(files, options));
const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(`m${index}`)).join("");

test("a SARIF result with no range gets a file of its root, or else the root's folder", () => {
  const places = (found) =>
    sarifOf(found).results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
  expect(places(checkFiles({ "main.tf": "" }, { engineVersion: "9.0.0" }))).toEqual(["main.tf"]);
  expect(places(result)[0]).toBe("absent");
});

test("SARIF fingerprints differ between findings, and outlast moved lines", () => {
  const text = repeated(2, (name) => calls(name, "acme/net/aws")) + calls("m0", "acme/net/aws");
  const fingerprints = (main) =>
    sarifOf(checkFiles({ "main.tf": main })).results.map((item) => item.partialFingerprints.primaryLocationLineHash);
  expect(new Set(fingerprints(text)).size).toBe(fingerprints(text).length);
  expect(fingerprints(`# moved\n\n${text.replaceAll(" = ", "   = ")}`)).toEqual(fingerprints(text));
});

test("SARIF stays within GitHub's limits, keeps the errors, and says what it left out", () => {
  const warning = result.diagnostics.find(({ severity }) => severity === "warning");
  const related = Array(2000).fill({ message: "Here", range: warning.range });
  const error = { ...warning, severity: "error", detail: "{".repeat(5000), related };
  const run = sarifOf({ ...result, diagnostics: [...Array.from({ length: 25_000 }, () => ({ ...warning })), error] });
  expect(run.results).toHaveLength(25_000);
  expect(run.results.at(-1).level).toBe("error");
  expect(run.results.at(-1).relatedLocations).toHaveLength(99);
  expect(run.results.at(-1).message.text.length).toBeLessThanOrEqual(1024);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain("leaves out 1 finding");
});

test("text groups what repeats, sums up missing modules, and ends with the errors and the counts", () => {
  const found = checkFiles({ "main.tf": calls("gone") + repeated(11, (name) => calls(name, "acme/net/aws")) });
  expect(formatCheck(found)).toMatchInlineSnapshot(`
    "main.tf:5:12: warning: Module has no version [unpinned-module]
      5 |   source = "acme/net/aws"
        |            ^^^^^^^^^^^^^^
      Each new install takes the newest release of "registry.terraform.io/acme/net/aws". Add a "version".
      The same in 10 more places:
        main.tf:8:12
        main.tf:11:12
        main.tf:14:12
        and 7 more

    warning: Module is not installed [module-not-installed]
      This holds for 11 calls in 1 folder: ".".
      What those modules need is missing from this answer.
      Pass --fetch to read them and write nothing here, or run "tftree get" (with -r for many roots).

    main.tf:2:12: error: Module's folder cannot be read [unreadable-module]
      2 |   source = "./gone"
        |            ^^^^^^^^
      gone does not exist. The source is relative to the folder of this file.

       1  error    unreadable-module
      11  warning  module-not-installed
      11  warning  unpinned-module

      --fetch         reads the missing modules (or run: tftree get -r)
      --since REF     shows only the findings that a branch adds
      --format line   lists every finding, one a line
      --disable CODE  turns a code off, as does a rule block in .tftree.hcl

    1 error, 22 warnings. The check is incomplete: some of the configuration could not be read.
    "
  `);
  expect(formatCheck(found, "line").trimEnd().split("\n")).toHaveLength(found.diagnostics.length + 1);
  expect(JSON.parse(formatCheck(found, "json")).diagnostics).toHaveLength(23);
});

test("every place of a repeated error is listed", () => {
  const text = formatCheck(checkFiles({ "main.tf": repeated(9, (name) => calls(name, "./gone")) }));
  expect(text.match(/main\.tf:\d+/g)).toHaveLength(9);
});

test("many failed downloads are shown by a few examples", () => {
  const [{ range }] = checkFiles({ "main.tf": calls("gone") }).diagnostics;
  const failures = Array.from({ length: 9 }, (_, index) =>
    diagnostic("download-failed", range, `Source ${index} failed.`),
  );
  const text = formatDiagnostics(failures);
  expect(text.match(/Source \d failed/g)).toHaveLength(3);
  expect(text).toContain("And 6 more with this code, in 1 folder");
});
