import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { Loader, MemoryFileSystem, providerTypes } from "../../src/index.js";
import { versionFileScope } from "../../src/load/engine/version-files.js";
import { diskFileSystem } from "../../src/load/files/file-system.js";
import { loadedRootsOf } from "../../src/load/loader.js";
import { tempTree } from "../support/folders.js";
import { findings, load, ROOT } from "../support/memory.js";

const lock = (host) => `provider "${host}/hashicorp/null" {\n  version = "3.0.0"\n}\n`;

/** `opentofu 1.9.1 version-file ../.tool-versions` */
function choice(files, options = {}) {
  const { engine, engineVersion, engineEvidence } = load({ "main.tf": "", "../.git/HEAD": "", ...files }, options);
  const file = engineEvidence.file?.replace(`${ROOT}/`, "").replace("/repo/", "../");
  return [engine, engineVersion, engineEvidence.kind, file].filter(Boolean).join(" ");
}

describe("engine and release", () => {
  test("come from the first evidence that there is", () => {
    const layers = [
      [
        { "../.tftree.hcl": 'engine = "terraform"\nengine_version = "1.9.8"' },
        "terraform 1.9.8 project-file ../.tftree.hcl",
      ],
      [{ "../.opentofu-version": "1.9.1" }, "opentofu 1.9.1 version-file ../.opentofu-version"],
      [{ ".terraform.lock.hcl": lock("registry.terraform.io") }, "terraform lock-file .terraform.lock.hcl"],
      [{ "only.tofu": "" }, "opentofu tofu-file only.tofu"],
      [{ "main.tofu": "" }, "terraform default"],
    ] as const;
    const filesFrom = (index) => Object.assign({}, ...layers.slice(index).map(([files]) => files));
    for (const [index, [, expected]] of layers.entries()) expect(choice(filesFrom(index))).toBe(expected);
    expect(choice(filesFrom(0), { engine: "opentofu" })).toBe("opentofu 1.9.1 option");
    expect(choice(filesFrom(0), { engineVersion: "1.5.7" })).toBe("terraform 1.5.7 project-file ../.tftree.hcl");
  });

  test.each([
    [".terraform-version", "\uFEFF# ours\r\nv1.5.7\r\n", "terraform 1.5.7"],
    [".terraform-version", "latest:^1.5", "terraform"],
    [".opentofu-version", "1.10.0-rc1", "opentofu 1.10.0-rc1"],
    [".opentofu-version", "", "opentofu"],
    [".tool-versions", "# terraform 1.5.7\nterraform-docs 0.1.0\nopentofu\t1.9.1 1.8.0 # both", "opentofu 1.9.1"],
    ["mise.toml", '[tools]\nopentofu = "1.9"', "opentofu"],
    [".mise.toml", '[tools]\nterraform = ["1.5.7", "1.3.9"]', "terraform 1.5.7"],
    [".config/mise.toml", 'tools."aqua:opentofu/opentofu" = { version = "1.9.1" }', "opentofu 1.9.1"],
    ["mise/config.toml", '[tools.opentofu]\nversion = "1.9.1"', "opentofu 1.9.1"],
  ])("from %s with %j", (name, text, expected) => {
    expect(choice({ [`../${name}`]: text })).toBe(`${expected} version-file ../${name}`);
    expect(versionFileScope(`/repo/${name}`)).toBe("/repo");
  });

  test.each([
    ["names no engine", { ".tool-versions": "nodejs 20.0.0", "mise.toml": '[env]\nterraform = "1.5.7"' }],
    ["lies above the repository", { "../../.opentofu-version": "1.9.1" }],
  ])("not from a file that %s", (_, files) => {
    expect(choice(files)).toBe("terraform default");
  });

  test("not from a damaged file, which gets a warning", () => {
    const root = load({ "main.tf": "", "mise.toml": "[tools\nopentofu" });
    expect([root.engine, ...findings(root)]).toEqual(["terraform", "invalid-version-file mise.toml:1"]);
  });

  test("from the nearest version file", () => {
    const files = { "../.opentofu-version": "1.9.1", ".tool-versions": "terraform 1.5.7" };
    expect(choice(files)).toBe("terraform 1.5.7 version-file .tool-versions");
  });

  test("from the lock file where both engines are installed", () => {
    const both = { "../.tool-versions": "terraform 1.5.7\nopentofu 1.9.1" };
    expect(choice(both)).toBe("terraform 1.5.7 default");
    const locked = { ...both, ".terraform.lock.hcl": lock("registry.opentofu.org") };
    expect(choice(locked)).toBe("opentofu 1.9.1 lock-file .terraform.lock.hcl");
  });

  test("follow a version file that is added", () => {
    const loader = new Loader({ fileSystem: new MemoryFileSystem({ "/repo/a/b/main.tf": "" }) });
    expect(loader.loadConfig("/repo/a/b").engine).toBe("terraform");
    loader.setText("/repo/.opentofu-version", "1.9.1");
    expect(loader.loadConfig("/repo/a/b").engine).toBe("opentofu");
  });
});

describe("a git-crypt file", () => {
  const encrypted = new Uint8Array([...new TextEncoder().encode("\0GITCRYPT\0"), 143, 1, 254]);

  test("gives a warning, and no error", () => {
    const root = load({ "main.tf": 'variable "token" {}', "terraform.tfvars": encrypted });
    expect(root).toMatchObject({ valid: true, complete: true });
    expect(findings(root)).toEqual(["encrypted-file terraform.tfvars:1"]);
  });

  test("makes unknown what it may set, unless a later file sets it", () => {
    const files = {
      "main.tofu": 'variable "to" { default = "a" }\nmodule "m" { source = "./${var.to}" }',
      "a/main.tf": "",
      "b.auto.tfvars": encrypted,
    };
    const status = (more) => load({ ...files, ...more }).config.children.get("m").status;
    expect(status({})).toBe("unresolved");
    expect(load(files)).toMatchObject({ valid: true, complete: false });
    expect(status({ "a.auto.tfvars": 'to = "a"' })).toBe("unresolved");
    expect(status({ "c.auto.tfvars": 'to = "a"' })).toBe("loaded");
  });

  test("that holds configuration makes the answer incomplete", () => {
    const root = load({ "main.tf": "", "secrets.tf": encrypted });
    expect(root).toMatchObject({ valid: true, complete: false });
    expect(findings(root)).toEqual(["encrypted-file secrets.tf:1"]);
  });
});

test.each([
  ["terraform.tfvars", "password = SEKRET"],
  ["terraform.tfvars", "password = SEKRET(1)"],
  ["terraform.tfvars", "password = SEKRET SEKRET"],
  ["terraform.tfvars", 'password = "${SEKRET}"'],
  ["terraform.tfvars", 'password = "a\\SEKRET"'],
  ["terraform.tfvars", 'password = "%{SEKRET}"'],
  ["terraform.tfvars", "password = <<SEKRET\n"],
  ["terraform.tfvars", "password = { SEKRET = 1 }.SEKRET2"],
  ["terraform.tfvars", "password = {\n  SEKRET = []\n}"],
  ["terraform.tfvars", "SEKRET"],
  ["terraform.tfvars.json", '{"password": SEKRET}'],
])("no message quotes %s with %j", (name, text) => {
  const main = 'variable "password" { type = map(string) }\nmodule "m" { source = var.password.x }';
  const { diagnostics } = load({ "main.tofu": main, [name]: text });
  expect(diagnostics.length).toBeGreaterThan(0);
  expect(JSON.stringify(diagnostics)).not.toContain("SEKRET");
});

test("a Stack is a root whose components are calls, and is known to be read in part", () => {
  const root = load({
    "a.tfcomponent.hcl": `
      required_providers {
        aws = { source = "hashicorp/aws", version = "~> 6.0" }
      }
      provider "aws" "this" {
        config {}
      }
      component "app" {
        for_each  = var.regions
        source    = "./app"
        inputs    = { name = each.key }
        providers = { aws.main = provider.aws.this }
      }`,
    "b.tfcomponent.json": '{"component": {"db": {"source": "./db"}}}',
    "prod.tfdeploy.hcl": 'deployment "prod" {}',
    "app/main.tf":
      'variable "name" {}\nterraform {\n  required_providers {\n    aws = { configuration_aliases = [aws.main] }\n  }\n}',
    "db/main.tf": 'resource "random_id" "a" {}',
  });
  expect(root).toMatchObject({ kind: "stack", valid: true, complete: false });
  expect(findings(root)).toEqual(["stack-partly-read a.tfcomponent.hcl:1"]);
  expect(providerTypes(root.config).map(({ type }) => type)).toEqual(["aws", "random"]);
});

describe("a root's files", () => {
  test("are written to its own file system, and read anew", () => {
    const top = tempTree({ "main.tf": "" });
    const loader = new Loader({ fileSystem: new MemoryFileSystem({}, diskFileSystem) });
    expect(loader.loadConfig(top).files.write(join(top, "main.tf"), 'variable "a" {}')).toBeUndefined();
    expect([...loader.loadConfig(top).config.module.variables.keys()]).toEqual(["a"]);
    expect(readFileSync(join(top, "main.tf"), "utf8")).toBe("");
  });

  test("cannot be written if its file system only reads", () => {
    const top = tempTree({ "main.tf": "" });
    const { files } = new Loader({ fileSystem: { ...diskFileSystem, writeFile: undefined } }).root(top);
    expect(files.write(join(top, "main.tf"), "x").message).toContain("read-only");
  });

  test("are parsed again by a second loader only where they differ", () => {
    const { loader, config, files } = load({ "a.tf": "", "b.tf": "" });
    const fileSystem = new MemoryFileSystem({ [`${ROOT}/b.tf`]: "locals {}" }, files.fileSystem);
    const [a, b] = loader.with({ fileSystem }).loadModule(ROOT).files;
    expect(a).toBe(config.module.files[0]);
    expect(b.source.text).toBe("locals {}");
  });
});

test("an operation takes paths and roots alike, and a root keeps its own options", () => {
  const loaded = load({ "main.tf": "" }, { engine: "opentofu" });
  const fileSystem = new MemoryFileSystem({ "/other/main.tf": "" });
  const roots = [...loadedRootsOf(["/other", loaded.loader.root(ROOT), loaded], { fileSystem })];
  expect(roots.map(({ engine, valid }) => `${engine} ${valid}`)).toEqual([
    "terraform true",
    "opentofu true",
    "opentofu true",
  ]);
  expect(roots[2]).toBe(loaded);
});

test("printing a root shows neither the environment nor the values of options", () => {
  const options = { env: { TF_VAR_a: "SEKRET" }, variables: [{ name: "a", value: "SEKRET" }] };
  const root = load({ "main.tf": 'variable "a" {}' }, options).loader.root(ROOT);
  expect(inspect(root, { depth: 10 }) + JSON.stringify(root)).not.toContain("SEKRET");
});
