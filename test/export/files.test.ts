import { cpSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { exportHcl2json, exportInspect, loadConfig } from "../../src/index.js";
import { loadFiles } from "../../src/testing/config.js";
import { tempTree, writeTree } from "../support/folders.js";
import { run } from "../support/programs.js";

describe("inspect", () => {
  const inspect = (files) => exportInspect(loadFiles(files).config.module);
  const at = (line) => ({ filename: "main.tf", line });

  test("describes a module", () => {
    const text = `terraform {
      required_version = ">=1.5"
      required_providers {
        aws = { source = "hashicorp/aws", version = "~>6.0", configuration_aliases = [aws.west] }
      }
    }
    provider "aws" { version = "< 7" }
    variable "ports" {
      type    = set( string )
      default = [2, 1]
    }
    variable "__proto__" { sensitive = true }
    output "id" { value = 1 }
    resource "null_resource" "a" {}
    data "aws_ami" "b" { provider = aws.west }
    ephemeral "random_password" "c" {}
    module "net" { source = "git::https://me:hunter2@example.com/net.git" }`;
    expect(inspect({ "main.tf": text })).toEqual({
      path: ".",
      required_core: [">=1.5"],
      required_providers: {
        aws: {
          source: "hashicorp/aws",
          version_constraints: ["~>6.0", "< 7"],
          aliases: [{ name: "aws", alias: "west" }],
        },
        null: {},
      },
      provider_configs: { aws: { name: "aws" } },
      variables: {
        ports: { name: "ports", type: "set( string )", default: [2, 1], required: false, pos: at(8) },
        ["__proto__"]: { name: "__proto__", default: null, required: true, sensitive: true, pos: at(12) },
      },
      outputs: { id: { name: "id", pos: at(13) } },
      managed_resources: {
        "null_resource.a": {
          mode: "managed",
          type: "null_resource",
          name: "a",
          provider: { name: "null" },
          pos: at(14),
        },
      },
      data_resources: {
        "data.aws_ami.b": {
          mode: "data",
          type: "aws_ami",
          name: "b",
          provider: { name: "aws", alias: "west" },
          pos: at(15),
        },
      },
      module_calls: { net: { name: "net", source: "git::https://***@example.com/net.git", pos: at(17) } },
    });
  });

  test("merges overrides as the engine does", () => {
    const { variables } = inspect({
      "main.tf": 'variable "a" { default = 1 }',
      "override.tf.json": '{"variable": {"a": {"type": "number"}}}',
    });
    expect(variables.a).toEqual({ name: "a", type: "number", default: 1, required: false, pos: at(1) });
  });

  test("gives a computed source as written", () => {
    expect(inspect({ "main.tf": 'module "a" { source = var.where }' }).module_calls.a.source).toBe("var.where");
  });

  test("keeps what it can read, and lists the errors", () => {
    const { variables, diagnostics } = inspect({ "main.tf": 'variable "a" {}\noutput "b" {}' });
    expect(Object.keys(variables)).toEqual(["a"]);
    expect(diagnostics).toMatchObject([{ severity: "error", pos: at(2) }]);
  });
});

describe("hcl2json", () => {
  test("converts each folder once, file by file", async () => {
    const { config } = loadFiles(
      {
        "main.tofu": 'module "a" { source = "./m" }\nmodule "b" { source = "./m" }\nmodule "c" { source = "a/b/c" }',
        "main.tf": "hidden by its namesake",
        "m/a.tf": "\ufefflocals {\r\n  __proto__ = upper(var.x)\r\n}",
        "m/b.tf.json": '{"//": "note", "provider": {"aws": {}, "aws": {"alias": "b"}}}',
      },
      { engine: "opentofu" },
    );
    // Another test file may have loaded the converter into this thread.
    vi.stubGlobal("Go", undefined);
    onTestFinished(() => vi.unstubAllGlobals());
    const { modules, diagnostics } = await exportHcl2json(config);
    const calls = { a: [{ source: "./m" }], b: [{ source: "./m" }], c: [{ source: "a/b/c" }] };
    expect(diagnostics).toEqual([]);
    expect(globalThis.Go).toBeUndefined();
    expect(modules).toEqual([
      { directory: ".", addresses: [""], files: [{ path: "main.tofu", contents: { module: calls } }] },
      {
        directory: "m",
        addresses: ["module.a", "module.b"],
        files: [
          { path: "m/a.tf", contents: { locals: [{ ["__proto__"]: "${upper(var.x)}" }] } },
          { path: "m/b.tf.json", contents: { "//": "note", provider: { aws: [{}, { alias: "b" }] } } },
        ],
      },
    ]);
  });

  test("a file that cannot be converted does not lose the others", async () => {
    const { config } = loadFiles({ "a.tf": "locals { a = -null }", "b.tf": "locals {", "c.tf": "locals {}" });
    const { modules, diagnostics } = await exportHcl2json(config);
    expect(modules[0].files.map(({ path }) => path)).toEqual(["c.tf"]);
    expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining("a.tf is left out") }]);
  });

  test("says what to install where the converter is not at hand", async () => {
    const cwd = tempTree({ "main.tf": "locals {}\n", "more.tf": "locals {}\n" });
    cpSync("dist", join(cwd, "dist"), { recursive: true });
    const others = readdirSync("node_modules").filter((name) => name !== "@cdktf");
    writeTree(
      cwd,
      Object.fromEntries(others.map((name) => [`node_modules/${name}`, { link: resolve("node_modules", name) }])),
    );
    const { status, stdout } = await run(process.execPath, ["dist/cli.js", "export", "--format", "hcl2json"], { cwd });
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      complete: false,
      diagnostics: [{ code: "converter-unavailable", detail: expect.stringContaining("node_modules") }],
    });
  });

  test("a link to a file of secrets is not printed", async () => {
    const folder = tempTree({ secrets: 'token = "hunter2"', "root/main.tf": { link: "../secrets" } });
    const { config, complete } = loadConfig(`${folder}/root`);
    expect(complete).toBe(false);
    expect(JSON.stringify(await exportHcl2json(config))).not.toContain("hunter2");
  });
});
