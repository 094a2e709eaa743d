import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadConfig, Problem } from "../../../src/index.js";
import { checkSchemas, formatSchemas, parseSchemas } from "../../../src/remote/plugins.js";
import { savedSchemasFor } from "../../../src/remote/schemas/saved.js";
import { tempTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { DEMO_FQN, demoRoot } from "./roots.js";
import { CASES, filesOf, HEADER, UNSEEN_BY_VALIDATE } from "./schema-cases.js";
import { DEMO, DEMO_6 } from "./test-provider.js";

function findings(files, schema = DEMO_6) {
  const root = loadConfig(tempTree(filesOf(files)), { env: {} });
  expect(root.valid).toBe(true);
  return checkSchemas(root.config, savedSchemasFor(root, new Map([[DEMO_FQN, schema]])).schemas);
}

test.each([...CASES, ...UNSEEN_BY_VALIDATE])("%s", (_, files, codes) => {
  expect(findings(files).map(({ code }) => code)).toEqual(codes);
});

test.each([
  ['resource "demo_thin" "a" {}', 'Did you mean "demo_thing"?'],
  ['resource "demo_lookup" "a" {}', 'It has one for "data" blocks.'],
  ['resource "demo_old" "a" {}', 'The provider says: "Use <name> & go."'],
  ['action "demo_notify" "a" {}', 'This block needs "port".'],
  ['action "demo_notify" "a" {\nconfig {\nport = 1\nnots = 1\n}\n}', 'Did you mean "note"?'],
])("advises on %s", (text, advice) => {
  expect(findings(text).map(({ detail }) => detail)).toEqual([expect.stringContaining(advice)]);
});

test("provider_meta is refused only where the provider is known to take none", () => {
  const text = 'terraform {\nprovider_meta "demo" { a = 1 }\n}\nresource "demo_firewall" "a" {}';
  expect(findings(text, { ...DEMO, provider_meta: null }).map(({ code }) => code)).toEqual(["unknown-provider-block"]);
  expect(findings(text, { ...DEMO, provider_meta: undefined })).toEqual([]);
});

test("a module that is called twice is reported once", () => {
  const calls = ["a", "b"].map((name) => `module "${name}" {\nsource = "./child"\nitems = []\n}\n`).join("");
  expect(findings({ "main.tf": calls, "child/main.tf": `${HEADER}resource "demo_thing" "a" {}` })).toHaveLength(1);
});

test.each([
  "",
  "[]",
  '{"format_version":"1.2","planned_values":{}}',
  '{"format_version":"2.0","provider_schemas":{}}',
  '{"format_version":"1.0","provider_schemas":{"a":null}}',
  '{"format_version":"1.0","provider_schemas":{"a":{"resource_schemas":{"b":{"block":{"block_types":{"c":{}}}}}}}}',
])("refuses %s as saved schemas", (text) => {
  expect(parseSchemas(text)).toBeInstanceOf(Problem);
});

describe("the command", () => {
  const mistake = { "main.tf": 'resource "demo_thing" "a" {\n  name = "a"\n  nme  = 1\n}\n' };
  const check = async (option, where) => {
    const { status, stdout } = await tftree(["check", option, "--json", "--disable=unconstrained-provider"], where);
    return [status, JSON.parse(stdout).diagnostics.map(({ code }) => code)];
  };

  test("asks the installed provider, and only under --schemas", async () => {
    const root = await demoRoot({}, mistake);
    expect(await check("--verify-plugins", root)).toEqual([0, []]);
    expect(root.starts()).toEqual([]);
    expect(await check("--schemas", root)).toEqual([1, ["unknown-provider-argument"]]);
  });

  test("reads a saved file, with a byte order mark too, and starts nothing", async () => {
    const root = await demoRoot(
      {},
      { ...mistake, "s.json": `\ufeff${formatSchemas(new Map([[DEMO_FQN, DEMO]]))}\r\n` },
    );
    expect(await check("--schemas=s.json", root)).toEqual([1, ["unknown-provider-argument"]]);
    expect(root.starts()).toEqual([]);
  });

  test("is incomplete if a provider is not installed, which makes schemas fail", async () => {
    const root = await demoRoot({}, mistake);
    rmSync(root.executable);
    expect(await check("--schemas", root)).toEqual([3, ["provider-not-installed"]]);
    expect(await tftree(["schemas"], root)).toMatchObject({ status: 1, stdout: "" });
  });

  test("gives export the blocks of a JSON file", async () => {
    const text = JSON.stringify({ resource: { demo_thing: { a: { name: "a", timeouts: { create: "1m" } } } } });
    const { stdout } = await tftree(
      ["export", "--format=configuration", "--schemas"],
      await demoRoot({}, { "main.tf.json": text }),
    );
    expect(JSON.parse(stdout).root_module.resources).toMatchObject([
      { schema_version: 2, expressions: { timeouts: { create: { constant_value: "1m" } } } },
    ]);
  });

  test("is incomplete if the saved file lacks a provider", async () => {
    const root = await demoRoot({}, { ...mistake, "s.json": formatSchemas(new Map()) });
    expect(await check("--schemas=s.json", root)).toEqual([3, ["schema-missing"]]);
  });
});

test("the store block of terraform_data is not refused", () => {
  const main = 'resource "terraform_data" "a" {\n  store {\n    input = 1\n  }\n  other {}\n}\n';
  expect(findings({ "main.tf": main }).map(({ detail }) => detail)).toEqual([expect.stringContaining('"other"')]);
});
