import { expect, test } from "vitest";
import { calls, findings, installed, lineOf, places, REMOTE, requires, uses } from "../support.js";

const CODE = "provider-source-mismatch";

const DATADOG = requires({ datadog: { source: "DataDog/datadog" } });

test("lists local folders apart from remote modules", () => {
  const [found, ...others] = findings(CODE, {
    "main.tf": DATADOG + calls("a") + calls("again", "./a") + calls("b") + calls("vendor", REMOTE),
    "a/main.tf": uses("datadog_monitor"),
    "b/main.tf": requires({ datadog: { version: ">= 3.0" } }),
    ...installed("vendor", uses("datadog_monitor")),
  });
  expect(others).toEqual([]);
  expect(lineOf(found)).toBe("a/main.tf:1");
  expect(found.detail).toContain("these folders: a, b.");
  expect(found.detail).toContain(`upstream: module.vendor (${REMOTE}).`);
});

test("never shows a password in a source", () => {
  const source = "git::https://me:hunter2@example.com/m.git";
  const [found] = findings(CODE, {
    "main.tf": DATADOG + calls("v", source),
    ...installed("v", uses("datadog_x"), source),
  });
  expect(found.detail).not.toContain("hunter2");
});

test("reports a shared module once", () => {
  const root = DATADOG + calls("a", "../a");
  const files = { "r1/main.tf": root, "r2/main.tf": root, "a/main.tf": uses("datadog_monitor") };
  expect(places(CODE, files, { roots: ["r1", "r2"] })).toEqual(["a/main.tf:1"]);
});

test.each([
  ["another local name for the type", { dd: { source: "DataDog/datadog" } }, uses("datadog_x"), ["a/main.tf:1"]],
  ["a fork under a name of its own", { ours: { source: "acme/http" } }, uses("http"), []],
  ["the same source", { aws: "1.0.0" }, uses("aws_vpc"), []],
  ["a source given on purpose", { aws: { source: "acme/aws" } }, requires({ aws: "1.0.0" }), []],
  ["a module that was not read to its end", { dd: { source: "x/dd" } }, `${uses("dd_x")}terraform {`, []],
])("%s", (_, entries, child, expected) => {
  expect(places(CODE, { "main.tf": requires(entries) + calls("a"), "a/main.tf": child })).toEqual(expected);
});

test("a comment in one module does not hide the next", () => {
  const files = {
    "main.tf": DATADOG + calls("a") + calls("b"),
    "a/main.tf": `# tftree-ignore: ${CODE}\n${uses("datadog_x")}`,
    "b/main.tf": uses("datadog_x"),
  };
  expect(places(CODE, files)).toEqual(["b/main.tf:1"]);
});
