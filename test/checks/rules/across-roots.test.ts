import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { check, Workspace } from "../../../src/index.js";
import { backend } from "../../support/code.js";
import { repositoryAt } from "../../support/memory.js";

/** The findings with one code, each as its folder, its deployments and the text that it marks. */
function findings(code, files, options = {}) {
  const workspace = new Workspace("/r", repositoryAt("/r", files, options));
  const { diagnostics } = check(workspace.roots(), { loader: workspace.loader });
  return diagnostics
    .filter((item) => item.code === code)
    .map(({ range, deployments = [] }) => ({
      place: [relative("/r", range.source.filename), ...deployments.flatMap(({ deployment }) => deployment ?? [])].join(
        " ",
      ),
      text: range.source.text.slice(range.start, range.end),
    }));
}

const s3 = (key, bucket = "states") => backend("s3", `bucket = "${bucket}"\nkey = "${key}"`);
const cloud = (workspaces) => `terraform {\n cloud {\n organization = "o"\n workspaces { ${workspaces} }\n}\n}\n`;

describe("shared-state", () => {
  const places = (files, options = {}) => findings("shared-state", files, options).map(({ place }) => place);

  test.each([
    [s3("a"), s3("a"), true],
    [s3("terraform.tfstate"), s3("terraform.tfstate"), true],
    [s3("a"), s3("b"), false],
    [s3("a"), s3("a", "other"), false],
    [backend("s3", 'key = "a"'), backend("s3", 'key = "a"'), false],
    [s3("a", "<YOUR BUCKET>"), s3("a", "<YOUR BUCKET>"), false],
    [s3("a", "UPDATE_ME"), s3("a", "UPDATE_ME"), false],
    [s3("a"), `${s3("a")}output "w" { value = terraform.workspace }`, false],
    [backend("gcs", 'bucket = "b"\nprefix = "x/"'), backend("gcs", 'bucket = "b"\nprefix = "x"'), true],
    [backend("local", 'path = "../s"'), backend("local", 'path = "./../s"'), true],
    [backend("local", 'path = "s"'), backend("local", 'path = "s"'), false],
    [cloud('name = "w"'), backend("remote", 'organization = "o"\nworkspaces { name = "w" }'), true],
    [cloud('tags = ["w"]'), cloud('tags = ["w"]'), false],
  ])("%j and %j: %j", (a, b, isShared) => {
    expect(places({ "a/main.tf": a, "b/main.tf": b })).toEqual(isShared ? ["a/main.tf", "b/main.tf"] : []);
  });

  test.each([
    ['roots "a" { workspaces = ["dev"] }\nroots "b" { workspaces = ["prod"] }', []],
    ['roots "a" { workspaces = ["dev", "qa"] }\nroots "b" { workspaces = ["qa"] }', ["a/main.tf qa", "b/main.tf qa"]],
    ['roots "a" { deployments = ["eu", "us"] }\nmodules = ["b"]', ["a/main.tf eu", "a/main.tf us"]],
    ['exclude = ["b"]', []],
  ])("with the settings %j", (project, expected) => {
    expect(places({ "a/main.tf": s3("a"), "b/main.tf": s3("a"), ".tftree.hcl": project }).sort()).toEqual(expected);
  });

  test("a backend file, or guessed deployments, may choose another state", () => {
    expect(places({ "a/main.tf": s3("a"), "b/main.tf": s3("a"), "b/prod.tfbackend": 'key = "b"' })).toEqual([]);
    expect(
      places({ "a/main.tf": `${s3("a")}variable "v" {}`, "a/dev.tfvars": "v = 1", "a/prod.tfvars": "v = 2" }),
    ).toEqual([]);
  });

  test("OpenTofu's backend takes the values of each deployment", () => {
    const files = {
      "a/main.tf": `${s3("${var.v}")}variable "v" {}`,
      "a/dev.tfvars": 'v = "d"',
      "a/qa.tfvars": 'v = "p"',
    };
    const found = places({ ...files, "a/prod.tfvars": 'v = "p"' }, { engine: "opentofu" });
    expect(found.sort()).toEqual(["a/main.tf prod", "a/main.tf qa"]);
  });

  test("each deployment has the backend file that is named after it", () => {
    const files = { "a/main.tf": `${backend("s3", 'bucket = "b"')}variable "v" {}` };
    for (const [name, key] of Object.entries({ dev: "dev", qa: "prod", prod: "prod" })) {
      files[`a/env/${name}/terraform.tfvars`] = "v = 1";
      files[`a/env/${name}/backend.tfvars`] = `key = "${key}"`;
    }
    expect(places(files)).toEqual(["a/env/prod/backend.tfvars prod", "a/env/qa/backend.tfvars qa"]);
  });

  test("units count", () => {
    const unit = (key) => `remote_state {\n backend = "s3"\n config = { bucket = "b", key = "${key}" }\n}\n`;
    const files = { "a/main.tf": backend("s3", ""), "b/main.tf": backend("s3", ""), "a/terragrunt.hcl": unit("k") };
    expect(places({ ...files, "b/terragrunt.hcl": unit("k") })).toEqual(["a/terragrunt.hcl", "b/terragrunt.hcl"]);
    expect(places({ ...files, "b/terragrunt.hcl": unit("other") })).toEqual([]);
  });
});

describe("missing-remote-output", () => {
  const NET = "data.terraform_remote_state.net";
  const reader = (key, more = "") =>
    `data "terraform_remote_state" "net" {\n backend = "s3"\n config = { bucket = "states", key = "${key}" }\n${more}\n}\n`;
  const keepers = {
    "net/main.tf": `${s3("net")}output "id" { value = 1 }`,
    "db/main.tf": `${s3("db")}output "gone" { value = 1 }`,
  };
  const use = (expression) => `locals { all = ${NET}.outputs }\noutput "o" { value = ${expression} }\n`;

  test.each([
    [`${NET}.outputs.id`, "", 0],
    [`${NET}.outputs.gone`, "", 1],
    [`${NET}.outputs["gone"].a[0]`, "", 1],
    [`"x\${${NET}.outputs.gone}"`, "", 1],
    ["local.all.gone", "", 1],
    [`try(${NET}.outputs.gone, null)`, "", 0],
    [`can(${NET}.outputs.gone) ? ${NET}.outputs.gone : null`, "", 0],
    [`lookup(${NET}.outputs, "gone", null)`, "", 0],
    [`lookup(${NET}.outputs, "gone")`, "", 1],
    [`${NET}.outputs.gone`, "defaults = { gone = 1 }", 0],
    [`${NET}.outputs.gone`, "defaults = { other = 1 }", 1],
    [`${NET}[0].outputs.gone`, "count = 1", 1],
    [`${NET}[*].outputs.gone`, "count = 1", 1],
  ])("%s with %j gives %i", (expression, more, count) => {
    const files = { ...keepers, "app/main.tf": s3("app") + reader("net", more) + use(expression) };
    expect(findings("missing-remote-output", files)).toHaveLength(count);
  });

  test.each([
    ["elsewhere", "", `${NET}.outputs.gone`, 0],
    ["${each.key}", 'for_each = toset(["net", "db"])', `${NET}["db"].outputs.gone`, 0],
    ["${each.value}", 'for_each = toset(["net", "db"])', `${NET}["net"].outputs.gone`, 1],
    ["${each.value}", 'for_each = { a = "net", b = "db" }', `${NET}["a"].outputs.gone`, 1],
  ])("the key %s with %s: %s gives %i", (key, more, expression, count) => {
    const files = { ...keepers, "app/main.tf": s3("app") + reader(key, more) + use(expression) };
    expect(findings("missing-remote-output", files)).toHaveLength(count);
  });

  test("all the outputs may be handed to a module, or come from one", () => {
    const call = (argument) => `${s3("app")}module "m" {\n source = "../modules/m"\n ${argument}\n}\n`;
    const down = {
      "app/main.tf": call(`net = ${NET}.outputs`) + reader("net"),
      "modules/m/main.tf": 'variable "net" {}\noutput "o" { value = var.net.gone }',
    };
    const up = {
      "app/main.tf": `${call("")}output "o" { value = module.m.o.gone }`,
      "modules/m/main.tf": reader("net") + use("local.all"),
    };
    const texts = [down, up].flatMap((files) =>
      findings("missing-remote-output", { ...keepers, ...files }).map(({ text }) => text),
    );
    expect(texts).toEqual(["var.net.gone", "module.m.o.gone"]);
  });

  test("a module reads the state that each deployment names", () => {
    const files = {
      ...keepers,
      "modules/m/main.tf": `variable "v" {}\n${reader("${var.v}")}${use(`${NET}.outputs.gone`)}`,
      "app/main.tf": `${s3("app")}variable "v" {}\nmodule "m" {\n source = "../modules/m"\n v = var.v\n}`,
      "app/dev.tfvars": 'v = "db"',
      "app/prod.tfvars": 'v = "net"',
    };
    expect(findings("missing-remote-output", files)).toEqual([
      { place: "modules/m/main.tf prod", text: `${NET}.outputs.gone` },
    ]);
  });
});

describe("dropped-attribute", () => {
  const disk =
    "object({ size = number, encrypted = optional(bool), max_iops = optional(number), log_enabled = optional(bool) })";
  const marked = (argument, more = "", type = disk) =>
    findings("dropped-attribute", {
      "app/main.tf": `${s3("a")}module "m" {\n source = "../modules/m"\n v = ${argument}\n}\n${more}`,
      "modules/m/main.tf": `variable "v" { type = ${type} }`,
    }).map(({ text }) => text);

  test.each([
    ["{ size = 1, encrypt = true }", ["encrypt"]],
    ["{ size = 1, encyrpted = true, maxIops = 1 }", ["encyrpted", "maxIops"]],
    ["{ size = 1, enable_logs = true }", ["enable_logs"]],
    ["{ size = 1, iops = 1 }", ["iops"]],
    ["merge({ size = 1 }, { encryption = true })", ["encryption"]],
    ["{ size = 1, encrypt = true, encrypted = true }", []],
    ["{ size = 1, min_iops = 1 }", []],
    ["{ size = 1, owner = 1 }", []],
  ])("%s marks %j", (argument, expected) => {
    expect(marked(argument)).toEqual(expected);
  });

  test("it looks inside collections", () => {
    expect(marked("{ a = [{ size = 1, encrypt = true }] }", "", `map(list(${disk}))`)).toEqual(["encrypt"]);
  });

  test.each([
    ["locals { d = { size = 1, encrypt = true } }", ["encrypt"]],
    ['locals { d = { size = 1, encrypt = true } }\noutput "o" { value = local.d.encrypt }', []],
    ["locals { d = { size = 1, encrypt = true, owner = 1 } }", []],
  ])("an object from %j marks %j", (more, expected) => {
    expect(marked("local.d", more)).toEqual(expected);
  });

  test("a default counts", () => {
    expect(marked("null", `variable "d" {\n type = ${disk}\n default = { size = 1, encrypt = true }\n}`)).toEqual([
      "encrypt",
    ]);
  });

  test("a tfvars file counts for its deployment", () => {
    const files = { "app/main.tf": `${s3("a")}variable "v" { type = ${disk} }`, "app/dev.tfvars": "v = { size = 1 }" };
    expect(findings("dropped-attribute", { ...files, "app/prod.tfvars": "v = { size = 1, encrypt = true }" })).toEqual([
      { place: "app/prod.tfvars prod", text: "encrypt" },
    ]);
  });
});
