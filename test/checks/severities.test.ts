import { expect, test } from "vitest";
import { Checker, check, Loader, replaceText } from "../../src/index.js";
import { calls, inMemory, lineOf, uses } from "./support.js";

const said = (files, options?) =>
  check(".", inMemory(files, options)).diagnostics.map((item) => `${item.severity} ${item.code} ${lineOf(item)}`);
const rule = (code, severity, paths?) =>
  `rule "${code}" {\n  severity = "${severity}"\n${paths ? `  paths = ["${paths}"]\n` : ""}}\n`;

const TREE = { "main.tf": uses("aws_vpc") + calls("legacy"), "legacy/main.tf": uses("aws_vpc") };

const noCalls = {
  code: "no-calls",
  severity: "warning",
  summary: "Module is called",
  offByDefault: true,
  call: ({ call }, report) => report(call.range, "Remove it.", { edit: replaceText(call.block, "") }),
};

test("a later rule block wins, by the file of each finding", () => {
  const project = rule("undeclared-provider", "error") + rule("undeclared-provider", "off", "legacy/**");
  expect(said({ ...TREE, ".tftree.hcl": project })).toEqual(["error undeclared-provider main.tf:1"]);
});

test("a rule block can make a warning of an error", () => {
  const files = { "main.tf": calls("gone"), ".tftree.hcl": rule("unreadable-module", "warning") };
  expect(check(".", inMemory(files))).toMatchObject({ valid: true, complete: false });
});

test("options win over the project file", () => {
  const files = (severity) => ({ ...TREE, ".tftree.hcl": rule("undeclared-provider", severity) });
  expect(said(files("error"), { disable: ["undeclared-provider"] })).toEqual([]);
  expect(said(files("off"), { enable: ["undeclared-provider"] })).toHaveLength(2);
});

test("a rule that is off by default runs where it is turned on", () => {
  const files = { "main.tf": calls("a"), "a/main.tf": calls("b"), "a/b/main.tf": "" };
  expect(said(files, { rules: [noCalls] })).toEqual([]);
  expect(said(files, { rules: [noCalls], enable: ["no-calls"] })).toHaveLength(2);
  expect(said({ ...files, ".tftree.hcl": rule("no-calls", "error", "a") }, { rules: [noCalls] })).toEqual([
    "error no-calls a/main.tf:1",
  ]);
});

test("a rule block for no rule of the run is pointed out", () => {
  expect(said({ "main.tf": "", ".tftree.hcl": rule("no-calls", "error") })).toEqual([
    "warning unknown-rule .tftree.hcl:1",
  ]);
});

test("only the edits of findings that count are offered", () => {
  const files = { "main.tf": `# tftree-ignore: no-calls\n${calls("a")}${calls("b", "./a")}`, "a/main.tf": "" };
  const checker = new Checker(new Loader(inMemory(files)), { rules: [noCalls], enable: ["no-calls"] });
  checker.add(".");
  expect(checker.edits().map(({ finding, edits }) => [lineOf(finding), edits.length])).toEqual([["main.tf:5", 1]]);
});
