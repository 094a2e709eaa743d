import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildModule, Constraints, formatType, parseFile, Source, textOf, toPlain } from "../../src/index.js";
import { findings, load, placeOf } from "../support/memory.js";

const arguments_ = (body) => [...body.attributes.map(textOf), ...body.blocks.map(textOf)];

test("each kind of block has a model", () => {
  const loaded = load({
    "main.tf": `
      terraform {
        required_version = ">= 1.5"
        backend "s3" { bucket = "b" }
        provider_meta "dns" {}
      }
      provider "dns" {
        alias = "b"
        zone  = "z"
      }
      variable "v" {
        type    = object({ a = optional(number, 3) })
        default = {}
      }
      locals { l = 1 }
      output "o" { value = local.l }
      resource "dns_record" "r" {
        provider = dns.b
        count    = 2
        name     = "n"
        _ { count = 3 }
        lifecycle { ignore_changes = all }
      }
      ephemeral "random_password" "e" {}
      action "aws_invoke" "a" {}
      moved {
        from = a.b
        to   = module.m[0].a.c
      }
      removed { from = a.d }
      import {
        to = a.e[each.key]
        id = "1"
      }
      check "c" {
        data "http" "h" {}
        assert {
          condition     = data.http.h.ok
          error_message = "x"
        }
      }`,
    "z.tf":
      'terraform {\n  required_providers {\n    dns = { source = "acme/dns", configuration_aliases = [dns.c] }\n  }\n}\n',
  });
  const { module } = loaded.config;
  const resource = module.resources.get("dns_record.r");
  expect(findings(loaded)).toEqual([]);
  expect([...module.resources.keys(), ...module.actions.keys()]).toEqual([
    "dns_record.r",
    "ephemeral.random_password.e",
    "data.http.h",
    "action.aws_invoke.a",
  ]);
  expect(`${resource.provider}`).toBe("registry.terraform.io/acme/dns");
  expect(resource).toMatchObject({
    providerReference: { name: "dns", alias: "b" },
    lifecycle: { ignoreChanges: "all" },
  });
  expect([textOf(resource.count), ...arguments_(resource.body)]).toEqual([
    "count    = 2",
    'name     = "n"',
    "count = 3",
  ]);
  expect(arguments_(module.providerConfigurations.get("dns.b").body)).toEqual(['zone  = "z"']);
  expect(formatType(module.variables.get("v").type)).toBe("object({ a = optional(number, 3) })");
  expect(toPlain(module.variables.get("v").default)).toEqual({ a: 3 });
  expect(module.requiredProviders.get("dns").aliases).toEqual([{ name: "dns", alias: "c" }]);
  expect(module.backend.type).toBe("s3");
  expect(module.moved[0].to).toMatchObject({ modules: [{ name: "m", key: 0 }], resource: { type: "a", name: "c" } });
  expect(module.removed[0].from.resource.name).toBe("d");
  expect(module.imports[0]).toMatchObject({ hasComputedKeys: true, to: { resource: { name: "e" } } });
});

test("an override replaces arguments and block types, and merges lifecycle argument by argument", () => {
  const { module } = load({
    "main.tf":
      'resource "a" "b" {\n  x = 1\n  y = 1\n  disk {}\n  disk {}\n  net {}\n  lifecycle { prevent_destroy = true }\n}\n',
    "a_override.tf": 'resource "a" "b" {\n  y = 2\n  dynamic "disk" {}\n}\n',
    "override.tf.json": '{"resource":{"a":{"b":{"y":3,"lifecycle":{"create_before_destroy":true}}}}}',
  }).config;
  const { body, lifecycle, range } = module.resources.get("a.b");
  expect(arguments_(body)).toEqual(["x = 1", '"y":3', "net {}", 'dynamic "disk" {}']);
  expect(lifecycle).toMatchObject({ preventDestroy: true, createBeforeDestroy: true });
  expect(placeOf(range)).toBe("main.tf:1");
});

test("files and modules can be built with no file system", () => {
  const file = parseFile(
    new Source("main.tofu", 'variable "__proto__" {}\nresource "constructor_x" "y" {}\n'),
    "opentofu",
  );
  const module = buildModule([file], { engine: "opentofu" });
  expect([...module.variables.keys()]).toEqual(["__proto__"]);
  expect(`${module.resources.get("constructor_x.y").provider}`).toBe("registry.opentofu.org/hashicorp/constructor");
});

test("a broken file loses only its broken part, and makes the answer incomplete", () => {
  const loaded = load({
    "a.tf": 'output "o" {\n  value = = 1\n}\nresource "kept_x" "y" {}\n',
    "b.tf": 'nope {}\nresource "other_x" "y" {}\n',
  });
  expect(findings(loaded)).toEqual(["syntax-error a.tf:2", "unsupported-block b.tf:1"]);
  expect([...loaded.config.module.resources.keys()]).toEqual(["kept_x.y", "other_x.y"]);
  expect(loaded).toMatchObject({ valid: false, complete: false });
});

test("a duplicate points at the first declaration, and a slip gets a suggestion", () => {
  const [duplicate, slip] = load({ "a.tf": 'variable "v" {}\n', "b.tf": 'variable "v" { defualt = 1 }\n' }).diagnostics;
  expect(duplicate.related.map(({ range }) => placeOf(range))).toEqual(["a.tf:1"]);
  expect([textOf(slip.range), slip.detail]).toEqual(["defualt", expect.stringContaining('Did you mean "default"?')]);
});

test.each([
  ["terraform", 'resource "a" "b" {\n  lifecycle { enabled = true }\n}\n', "--engine opentofu"],
  ["terraform", 'provider "a" {\n  alias = "x"\n  for_each = {}\n}\n', "--engine opentofu"],
  ["terraform", "terraform {\n  encryption {}\n}\n", "--engine opentofu"],
  ["terraform", 'variable "v" { default = "./c" }\nmodule "m" { source = var.v }\n', "--engine opentofu"],
  ["opentofu", 'action "a" "b" {}\n', "--engine terraform"],
  ["opentofu", 'output "o" {\n  type = string\n  value = 1\n}\n', "--engine terraform"],
])("%s says so when it fails only on the other engine's syntax (%#)", (engine, text, advice) => {
  expect(load({ "main.tf": text }, { engine }).diagnostics.map(({ detail }) => detail)).toEqual([
    expect.stringContaining(advice),
  ]);
});

test("encryption needs no secret, and TF_ENCRYPTION may supply what the block lacks", () => {
  const encryption = (body) => `variable "p" {}\nterraform {\n  encryption {\n${body}\n  }\n}\n`;
  const whole =
    'key_provider "pbkdf2" "a" { passphrase = var.p }\nmethod "aes_gcm" "a" { keys = key_provider.pbkdf2.a }\nstate { method = method.aes_gcm.a }';
  expect(findings(load({ "main.tofu": encryption(whole) }))).toEqual([]);
  const part = { "main.tofu": encryption("state { enforced = true }") };
  expect(findings(load(part))).toEqual(["missing-argument main.tofu:4"]);
  expect(findings(load(part, { env: { TF_ENCRYPTION: "…" } }))).toEqual([]);
});

const vectors = (name) =>
  JSON.parse(readFileSync(new URL(`../../testdata/vectors/${name}.json`, import.meta.url), "utf8"));

test.each(vectors("core-constraints").expressions)("required_version = $hcl is $result", ({ hcl, result }) => {
  const { diagnostics } = load({ "main.tf": `terraform { required_version = ${hcl} }\n` }, { engineVersion: "1.15.5" });
  const [code] = diagnostics.map((item) => item.code);
  expect(code === undefined ? "satisfied" : code === "unsupported-engine-version" ? "unsatisfied" : "invalid").toBe(
    result,
  );
});

const MODULE_VECTORS = vectors("module-constraints");

test.each(MODULE_VECTORS.expressions)("a call with version = $hcl selects $selected", ({ hcl, valid, selected }) => {
  const loaded = load({ "main.tf": `module "m" {\n  source = "a/b/c"\n  version = ${hcl}\n}\n` });
  const constraints = loaded.config.children.get("m").versionConstraints ?? Constraints.none("module");
  expect([loaded.valid, valid ? constraints.newest(MODULE_VECTORS.versions) : undefined]).toEqual([valid, selected]);
});

test("a file of endless mistakes gets a bounded answer", () => {
  const { diagnostics } = parseFile(new Source("main.tf", "x {}\n".repeat(250_000)));
  expect([diagnostics.length, diagnostics.at(-1).code]).toEqual([200_000, "too-many-problems"]);
});

test("a file remembers its engine, and a module takes it from its files", () => {
  const file = (engine) => parseFile(new Source("main.tf", 'resource "aws_vpc" "a" {}'), engine);
  expect(buildModule([file("opentofu")]).providerFor("aws").host).toBe("registry.opentofu.org");
  expect(() => buildModule([file("opentofu")], { engine: "terraform" })).toThrow("was parsed for opentofu");
});
