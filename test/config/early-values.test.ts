import { join } from "node:path";
import { expect, test } from "vitest";
import { formatDiagnostic, loadConfig } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { findings, load, ROOT } from "../support/memory.js";

const sourceOf = ({ config }) => config.children.get("m").source?.normalized;
const CALL = 'module "m" { source = "./${var.v}" }\n';

test.each([
  ["terraform", 'variable "v" {\n  const   = true\n  default = "default"\n}\n'],
  ["opentofu", 'variable "v" { default = "default" }\n'],
])("%s takes a variable's value from each place in turn", (engine, variable) => {
  const files = { "main.tf": variable + CALL, "given.tfvars": 'v = "given"\n' };
  const options = { engine, env: {}, variables: [] };
  const steps: [string, () => unknown][] = [
    ["default", () => {}],
    ["env", () => Object.assign(options.env, { TF_VAR_v: "env" })],
    ["plain", () => Object.assign(files, { "terraform.tfvars": 'v = "plain"\n' })],
    ["json", () => Object.assign(files, { "terraform.tfvars.json": '{"v": "json"}' })],
    ["b", () => Object.assign(files, { "b.auto.tfvars": 'v = "b"\n', "a.auto.tfvars.json": '{"v": "a"}' })],
    ["flag", () => options.variables.push({ name: "v", value: "flag" })],
    ["given", () => options.variables.push({ file: `${ROOT}/given.tfvars` })],
    ["last", () => options.variables.push({ name: "v", value: "last" })],
  ];
  for (const [expected, change] of steps) {
    change();
    expect(sourceOf(load(files, options))).toBe(`./${expected}`);
  }
});

test.each(["terraform.tfvars", "a.auto.tfvars.json"])("a folder named %s is an error", (name) => {
  const { valid, diagnostics } = loadConfig(tempTree({ "main.tf": "", [`${name}/prod`]: "" }));
  expect([valid, diagnostics.map(({ code }) => code)]).toEqual([false, ["unreadable-file"]]);
  expect(diagnostics[0].detail).toContain(name);
});

test("raw text is an expression only for a variable with a complex type", () => {
  const files = {
    "main.tofu":
      'variable "v" { type = list(string) }\nvariable "w" {}\nmodule "m" { source = "./${var.v[1]}${var.w}" }\n',
  };
  expect(sourceOf(load(files, { env: { TF_VAR_v: '["a", "b"]', TF_VAR_w: "[1]" } }))).toBe("./b[1]");
  const refused = load(files, { env: { TF_VAR_v: "[hunter2", TF_VAR_w: "" } });
  expect(findings(refused)).toContain("invalid-variable-value main.tofu:1");
  expect(refused.diagnostics.map((item) => formatDiagnostic(item)).join()).not.toContain("hunter2");
});

test("Terraform refuses --var for an unknown variable, unless many roots share the option", () => {
  const variables = [{ name: "nope", value: "1" }];
  expect(findings(load({ "main.tf": "" }, { variables }))).toEqual(["undeclared-variable-option"]);
  expect(findings(load({ "main.tf": "" }, { variables, sharedVariables: true }))).toEqual([]);
});

test("no line of a tfvars file is printed", () => {
  const { diagnostics } = load({ "main.tf": 'variable "v" {}\n', "terraform.tfvars": 'v = "hunter2" x\n' });
  expect(formatDiagnostic(diagnostics[0])).toMatch(/terraform\.tfvars:1:15: error/);
  expect(formatDiagnostic(diagnostics[0])).not.toContain("hunter2");
});

test("a function that cannot be evaluated is named, and makes the answer incomplete", () => {
  const loaded = load({ "main.tofu": 'locals { at = timestamp() }\nmodule "m" { source = "./${local.at}" }\n' });
  expect(loaded).toMatchObject({
    valid: true,
    complete: false,
    diagnostics: [{ code: "unevaluated-function", detail: expect.stringContaining("timestamp()") }],
  });
  expect(loaded.config.children.get("m").status).toBe("unresolved");
});

test("a chain of locals may have any length", () => {
  const chain = (length) => {
    const locals = Array.from({ length }, (_, index) => `  l${index} = local.l${index + 1}\n`);
    return load({
      "main.tf": `locals {\n${locals.join("")}  l${length} = "./c"\n}\nmodule "m" { source = local.l0 }\n`,
      "c/main.tf": "",
    });
  };
  expect(sourceOf(chain(5000))).toBe("./c");
});

test.each([
  ['file("../shared/name")', true, "./c"],
  ['file("../shared/name")', false, undefined],
  ['file("../../outside")', true, undefined],
  ['file("leak")', true, undefined],
  ['file("../.git/name")', true, undefined],
  ['fileexists("../../absent") ? "c" : "c2"', true, undefined],
  ['fileexists("dead") ? "c" : "c2"', true, undefined],
  ['fileexists("absent") ? "c2" : "c"', true, "./c"],
  ['one(fileset("../shared", "n*")) == "name" ? "c" : "c2"', true, "./c"],
  ['length(fileset("../..", "*")) > 0 ? "c" : "c2"', true, undefined],
])("%s reads only inside the repository (there is one: %s)", (expression, hasRepository, expected) => {
  const folder = tempTree({
    outside: "c",
    [hasRepository ? "repo/.git/name" : "repo/other"]: "c",
    "repo/shared/name": "c",
    "repo/root/leak": { link: "../../outside" },
    "repo/root/dead": { link: "../../absent" },
    "repo/root/c/main.tf": "",
    "repo/root/main.tf": `module "m" { source = "./\${${expression}}" }\n`,
  });
  const loaded = loadConfig(join(folder, "repo/root"));
  expect([sourceOf(loaded), loaded.complete, loaded.valid]).toEqual([expected, expected !== undefined, true]);
});

test("the module of a test run gets its variables from the run", () => {
  const run = (name, variables) => `run "${name}" {\n${variables}\nmodule { source = "./setup" }\n}\n`;
  const loaded = load(
    {
      "main.tf": "",
      "a.tftest.hcl": run("given", 'variables { v = "c" }') + run("unset", ""),
      "setup/main.tf": `variable "v" {}\n${CALL}`,
      "setup/c/main.tf": "",
    },
    { engine: "opentofu" },
  );
  expect([...loaded.config.tests[0].runs.values()].map((config) => sourceOf({ config }))).toEqual(["./c", undefined]);
  expect(findings(loaded)).toEqual(["unknown-input setup/main.tf:2"]);
});

test("a variable with const = false cannot be used while OpenTofu loads", () => {
  const loaded = load(
    { "main.tf": `variable "v" {\nconst = false\ndefault = "c"\n}\n${CALL}` },
    { engine: "opentofu" },
  );
  expect(findings(loaded)).toContain("not-known-early main.tf:5");
});
