import { describe, expect, test } from "vitest";
import { check, coreRequirement, instancesOf, languageFloor } from "../../src/index.js";
import { floorToJson, formatFloor } from "../../src/reports/why/floor.js";
import { calls, inMemory, installed, REMOTE } from "../checks/support.js";
import { findings, load, placeOf } from "../support/memory.js";

const REMOVED = "removed {\n  from = terraform_data.old\n  lifecycle { destroy = false }\n}\n";
const requiresCore = (constraint) => `terraform {\n  required_version = "${constraint}"\n}\n`;
const compatibleWith = (constraint) => `language {\n  compatible_with { opentofu = "${constraint}" }\n}\n`;

describe("a named release", () => {
  test("gets one error for a block that it lacks, whatever is inside", () => {
    const { diagnostics } = load({ "main.tf": REMOVED }, { engineVersion: "1.5.7" });
    expect(diagnostics.map(({ detail }) => detail)).toEqual([
      'Terraform 1.5.7 does not have the "removed" block. It needs Terraform 1.7 or later.',
    ]);
  });

  test("may come from a version file, and holds for called modules", () => {
    const files = { ".terraform-version": "1.6.6\n", "main.tf": calls("a") + calls("b", "./a"), "a/main.tf": REMOVED };
    expect(findings(load(files))).toEqual(["unsupported-feature a/main.tf:1"]);
  });

  test("counts as its line if it is a prerelease", () => {
    expect(findings(load({ "main.tf": REMOVED }, { engineVersion: "1.7.0-beta1" }))).toEqual([]);
  });

  test.each(["0.14.11", "1.99.0", "2.0.0"])("is said to be unknown once for all roots: %s", (engineVersion) => {
    const { diagnostics, valid } = check(["a", "b"], inMemory({ "a/main.tf": "", "b/main.tf": "" }, { engineVersion }));
    expect([diagnostics.map(({ code }) => code), valid]).toEqual([["unknown-engine-release"], true]);
  });

  test.each([
    ['output "a" { value = future(1) }', true],
    ['future "a" {}', false],
    ['variable "a" { future = 1 }', false],
  ])("that is newer than tftree knows gets no error for %s", (text, complete) => {
    const named = check(".", inMemory({ "main.tf": text }, { engineVersion: "1.99.0" }));
    const demanded = check(".", inMemory({ "main.tf": `${requiresCore(">= 1.99")}${text}` }));
    expect([named, demanded]).toMatchObject(Array(2).fill({ valid: true, complete }));
    const instances = instancesOf(load({ "main.tf": text }, { engineVersion: "1.99.0" }));
    expect(instances.diagnostics().filter(({ severity }) => severity === "error")).toEqual([]);
    expect(check(".", inMemory({ "main.tf": text })).valid).toBe(false);
  });

  test.each([
    ["1.14.9", 'terraform {\n  backend "local" {}\n}', ["ignored-backend m/main.tf:2"]],
    ["1.15.5", 'terraform {\n  backend "local" {}\n}', []],
    [undefined, 'terraform {\n  backend "local" {}\n}', ["ignored-backend m/main.tf:2"]],
    ["1.15.4", 'module "a" {\n  source = "../a"\n  version = null\n}', ["unsupported-feature m/main.tf:3"]],
    ["1.15.5", 'module "a" {\n  source = "../a"\n  version = null\n}', []],
    [
      undefined,
      'resource "a_b" "c" {\n  lifecycle {\n    action_trigger {\n      events = [before_destroy]\n      actions = [action.a_b.c]\n      condition = true\n    }\n  }\n}',
      ["invalid-action-trigger m/main.tf:6"],
    ],
  ])("%s judges a called module with %j", (engineVersion, text, expected) => {
    const files = { "main.tf": calls("m"), "m/main.tf": text, "a/main.tf": "" };
    expect(findings(load(files, { engineVersion }))).toEqual(expected);
  });

  test("holds for the files of a mock's folder, of which hidden ones are skipped", () => {
    const mock = 'mock_resource "terraform_data" {\n  override_during = plan\n}\n';
    const files = {
      "main.tf": "",
      "a.tftest.hcl": 'mock_provider "terraform" { source = "./mocks" }',
      "mocks/a.tfmock.hcl": mock,
      "mocks/.#a.tfmock.hcl": mock,
    };
    expect(findings(load(files))).toEqual([]);
    expect(findings(load(files, { engineVersion: "1.9.8" }))).toEqual(["unsupported-feature mocks/a.tfmock.hcl:2"]);
  });
});

describe("OpenTofu 1.12", () => {
  const under = (engineVersion, files) => load(files, { engine: "opentofu", engineVersion });

  test("counts required_version only in .tofu files", () => {
    const files = { "main.tf": requiresCore("~> 1.5.0"), "more.tofu": requiresCore(">= 1.8") };
    expect(findings(under("1.11.5", files))).toEqual(["unsupported-engine-version main.tf:2"]);
    expect(findings(under("1.12.0", files))).toEqual([]);
    expect(coreRequirement(under(undefined, files).config).constraints.toString()).toBe(">= 1.8.0");
  });

  test("lets no override replace a constraint", () => {
    const files = { "main.tofu": requiresCore("< 1.9"), "override.tofu": requiresCore(">= 1.9") };
    expect(findings(under("1.11.5", files))).toEqual([]);
    expect(findings(under("1.12.0", files))).toEqual(["unsupported-engine-version main.tofu:2"]);
  });

  test.each([
    [compatibleWith(">= 1.13"), ["unsupported-engine-version main.tf:2"]],
    [compatibleWith(">= 1.9"), ["ineffective-version-constraint main.tf:2"]],
    [compatibleWith("1.12.3-rc1"), ["invalid-version-constraint main.tf:2"]],
    ['language {\n  edition = tofu2024\n  experiments = []\n  compatible_with { other = ["any"] }\n}', []],
    ["language { edition = TF2021 }", ["invalid-language main.tf:1"]],
    ["language { experiments = [new] }", ["experiments-unavailable main.tf:1"]],
    ['language {\n  compatible_with { opentofu = ">= 1.12" }\n  compatible_with {}\n}', ["duplicate-block main.tf:1"]],
    ['variable "a" {\n  const = true\n  sensitive = true\n  default = 1\n}', []],
    ['data "terraform_remote_state" "a" {\n  lifecycle { destroy = false }\n}', ["invalid-lifecycle main.tf:2"]],
  ])("reads %j", (text, expected) => {
    expect(findings(under("1.12.6", { "main.tf": text }))).toEqual(expected);
  });

  test("refuses a language block in an override file", () => {
    expect(findings(under(undefined, { "main.tf": "", "override.tf": "language {}" }))).toEqual([
      "invalid-override override.tf:1",
    ]);
  });
});

describe("the floor", () => {
  test("is set by the newest feature of any module, and not by tests", () => {
    const floor = languageFloor(
      load({
        "main.tf": `${requiresCore(">= 1.0")}output "a" { value = strcontains("a", "b") }\n${calls("far", REMOTE)}`,
        ...installed("far", REMOVED),
        "a.tftest.hcl": 'run "a" { parallel = true }',
      }),
    );
    expect(floor.needs.map(({ since, module, range }) => [since, module, placeOf(range)])).toEqual([
      ["1.7", "module.far", ".terraform/modules/far/main.tf:1"],
      ["1.5", "", "main.tf:4"],
    ]);
    expect(floorToJson(floor)).toMatchObject({
      release: "1.7",
      complete: true,
      other_engine: { engine: "opentofu", release: "1.10", loads: true, obstacles: [] },
    });
  });

  test("names what stands in the way of the other engine", () => {
    const files = {
      "main.tf": 'resource "terraform_data" "a" {\n  lifecycle { enabled = true }\n  input = urldecode("a")\n}\n',
      "more.tofu": "",
      "versions.tf": "",
      "versions.tofu": "",
    };
    const floor = languageFloor(load(files, { engine: "opentofu" }));
    expect(floor.otherEngine.obstacles.map(({ range }) => placeOf(range))).toEqual([
      "main.tf:2",
      "main.tf:3",
      "more.tofu:1",
    ]);
    expect(formatFloor(floor)).toMatch(
      /needs OpenTofu 1\.11 or later:\n.*main\.tf:2:15 uses "enabled".*\n.*Terraform, with 3 obstacles/,
    );
  });

  test("does not pass a tree with a missing module for whole", () => {
    const floor = languageFloor(load({ "main.tf": calls("far", REMOTE) }));
    expect([floor.release, floor.complete, floor.otherEngine.loads]).toEqual(["1.3", false, undefined]);
    expect(formatFloor(floor)).toContain("The code that could be read");
  });
});
