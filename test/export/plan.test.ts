import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportConfiguration, loadConfig, writeConfiguration } from "../../src/index.js";
import { loadFiles } from "../../src/testing/config.js";
import { ENGINES } from "../support/programs.js";

const TREES = join(import.meta.dirname, "../../testdata/export");

function planOf(files, options?) {
  return exportConfiguration(loadFiles(files).config, options);
}

describe.each(ENGINES)("the recorded plans of $engine", ({ engine }) => {
  test.each(["expressions", "providers", "syntaxes"])("%s", (name) => {
    const { config, valid } = loadConfig(join(TREES, name), { engine, env: {} });
    expect(valid).toBe(true);
    expect(exportConfiguration(config)).toEqual(
      JSON.parse(readFileSync(join(TREES, `${name}.${engine}.json`), "utf8")),
    );
  });
});

test("the text keeps every digit", () => {
  let text = "";
  const { config } = loadFiles({ "main.tf": 'output "a" { value = [9007199254740993, 1e30, 0.1] }' });
  writeConfiguration(config, (piece) => (text += piece));
  expect(text).toContain(`[9007199254740993,1${"0".repeat(30)},0.1]`);
});

test("an infinite number is no constant", () => {
  const { resources } = planOf({ "main.tf": 'resource "terraform_data" "a" { input = [1 / 0] }' }).root_module;
  expect(resources[0].expressions).toEqual({ input: {} });
});

test("names that objects treat specially are ordinary keys", () => {
  const { root_module } = planOf({
    "main.tf": 'variable "__proto__" { default = { __proto__ = 1 } }\nmodule "constructor" { source = "./m" }',
    "m/main.tf": "",
  });
  expect(JSON.stringify(root_module)).toBe(
    '{"variables":{"__proto__":{"default":{"__proto__":1}}},"module_calls":{"constructor":{"source":"./m","module":{}}}}',
  );
});

test("a call that is not installed has no module, and its source shows no secret", () => {
  const { root_module } = planOf({
    "main.tf": `
      variable "name" {
        const   = true
        default = "vpc"
      }
      module "registry" {
        source  = "acme/\${var.name}/aws"
        version = ">=1.0,<2"
        size    = 3
      }
      module "git" { source = "git::https://me:hunter2@example.com/a.git?ref=v1" }`,
  });
  expect(root_module.module_calls).toEqual({
    git: { source: "git::https://***@example.com/a.git?ref=v1" },
    registry: { source: "acme/vpc/aws", version_constraint: ">=1.0,<2", expressions: { size: { constant_value: 3 } } },
  });
});

test("an action keeps its own module's provider key, as in Terraform", () => {
  const action = (name, argument) =>
    `action "aws_lambda_invoke" "${name}" {\n${argument}\nconfig { payload = "{}" }\n}\n`;
  const plan = planOf({
    "main.tf": `provider "aws" {}\nmodule "m" { source = "./m" }\n${action("a", "count = 1")}`,
    "m/main.tf": action("c", ""),
  });
  const type = "aws_lambda_invoke";
  expect(Object.keys(plan.provider_config)).toEqual(["aws"]);
  expect(plan.root_module.actions).toEqual([
    {
      address: `action.${type}.a`,
      type,
      name: "a",
      provider_config_key: "aws",
      count_expression: { constant_value: 1 },
    },
  ]);
  expect(plan.root_module.module_calls.m.module.actions).toEqual([
    { address: `action.${type}.c`, type, name: "c", provider_config_key: "module.m:aws" },
  ]);
});

test("a provider that is passed but never mentioned by the caller is listed under the child", () => {
  const { provider_config } = planOf({
    "main.tf": 'module "m" {\nsource = "./m"\nproviders = { null.x = null }\n}',
    "m/main.tf": "terraform {\nrequired_providers {\nnull = { configuration_aliases = [null.x] }\n}\n}",
  });
  expect(provider_config["module.m:null.x"]).toEqual({
    name: "null.x",
    full_name: "registry.terraform.io/hashicorp/null",
    module_address: "module.m",
  });
});

describe("nested blocks", () => {
  const inner = { attributes: { size: { type: "number" } } };
  const block = {
    attributes: { rule: { type: ["set", ["object", { port: "number", note: "string" }]] } },
    block_types: {
      disk: { nesting_mode: "set", block: inner },
      boot: { nesting_mode: "single", block: inner },
      named: { nesting_mode: "map", block: inner },
    },
  };
  const schemas = new Map([
    [
      "registry.terraform.io/hashicorp/acme",
      { provider: { block }, resource_schemas: { acme_host: { version: 2, block } } },
    ],
  ]);
  const resourceOf = (body, options?) =>
    planOf({ "main.tf": `resource "acme_host" "a" {\n${body}\n}` }, options).root_module.resources[0];
  const size = (value) => ({ size: { constant_value: value } });
  const BODY = `
    disk { size = 1 }
    dynamic "disk" {
      for_each = var.disks
      content { size = 9 }
    }
    disk { size = 2 }
    boot { size = 3 }
    named "a" { size = 4 }`;
  const EXACT = { disk: [size(1), size(2)], boot: size(3), named: { a: size(4) } };

  test("with no schema are lists, but for timeouts and labelled blocks", () => {
    const { expressions, schema_version } = resourceOf(`${BODY}\ntimeouts {}`);
    expect(expressions).toEqual({ ...EXACT, boot: [size(3)], timeouts: {} });
    expect(schema_version).toBe(0);
  });

  test("follow the schema, in resources and providers", () => {
    expect(resourceOf(BODY, { schemas })).toMatchObject({ schema_version: 2 });
    expect(resourceOf(BODY, { schemas }).expressions).toEqual(EXACT);
    const plan = planOf({ "main.tf": `provider "acme" {\n${BODY}\n}` }, { schemas });
    expect(plan.provider_config.acme.expressions).toEqual(EXACT);
  });

  test("are told from arguments in JSON by the schema", () => {
    const a = { disk: [{ size: 1 }, { size: 2 }], boot: { size: 3 }, named: { a: { size: 4 } }, dynamic: { disk: {} } };
    const { config } = loadFiles({ "main.tf.json": JSON.stringify({ resource: { acme_host: { a } } }) });
    expect(exportConfiguration(config).root_module.resources[0].expressions.boot).toEqual({
      constant_value: { size: 3 },
    });
    expect(exportConfiguration(config, { schemas }).root_module.resources[0].expressions).toEqual(EXACT);
  });

  test("that stand for an argument are one expression", () => {
    expect(resourceOf('rule { port = "1" }', { schemas }).expressions).toEqual({
      rule: { constant_value: [{ port: 1, note: null }] },
    });
    expect(resourceOf("rule { port = 1 }\nrule { port = var.port }", { schemas }).expressions).toEqual({
      rule: { references: ["var.port"] },
    });
  });
});
