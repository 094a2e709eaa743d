import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatDiagnostic, loadConfig, loadModule, MemoryFileSystem, providerTypes } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { findings, load } from "../support/memory.js";

const types = ({ config }) => providerTypes(config).map(({ type }) => type);
const uses = (type) => `resource "${type}_x" "y" {}\n`;

describe("remote modules", () => {
  const record = {
    Key: "net",
    Source: "registry.terraform.io/acme/net/aws",
    Version: "1.4.0",
    Dir: ".terraform/modules/net",
  };
  const loadWith = (changes, folder = ".terraform", env = {}) =>
    load(
      {
        "main.tf": 'module "net" {\n  source  = "acme/net/aws"\n  version = "~> 1.2"\n}\n',
        [`${folder}/modules/modules.json`]:
          typeof changes === "string" ? changes : JSON.stringify({ Modules: [{ ...record, ...changes }] }),
        ".terraform/modules/net/main.tf": `${uses("aws")}module "inner" { source = "./inner" }\n`,
        ".terraform/modules/net/inner/main.tf": uses("tls"),
      },
      { env },
    );

  test("are found through the manifest, in TF_DATA_DIR too", () => {
    for (const loaded of [loadWith({}), loadWith({ Source: "acme/net/aws" }, "data", { TF_DATA_DIR: "data" })]) {
      expect([types(loaded), loaded.complete, loaded.config.children.get("net").version]).toEqual([
        ["aws", "tls"],
        true,
        "1.4.0",
      ]);
    }
  });

  test.each([
    [{ Key: "other" }, "not-installed"],
    ["", "not-installed"],
    [{ Source: "registry.opentofu.org/acme/net/aws" }, "stale"],
    [{ Version: "2.0.0" }, "stale"],
    [{ Version: undefined }, "stale"],
    [{ Dir: "gone" }, "stale"],
  ])("with the record %j stay in the tree as %s", (changes, status) => {
    const loaded = loadWith(changes);
    expect([loaded.config.children.get("net").status, loaded.valid, loaded.complete]).toEqual([status, true, false]);
    expect(loaded.diagnostics.map(({ detail }) => detail)).toEqual([expect.stringContaining("tftree get")]);
  });

  test.each(["{", '{"Modules":1}', '{"Modules":[{"Key":"a"},{"Key":"a"}]}'])(
    "the damaged manifest %s is an error",
    (text) => {
      expect(findings(loadWith(text))).toContain("invalid-manifest .terraform/modules/modules.json:1");
    },
  );

  test("call local modules from their recorded path, not from where a link leads", () => {
    const treeWith = (source, Dir) => {
      const folder = tempTree({
        "root/main.tf": `module "a" { source = "file://${source}" }\n`,
        "root/.terraform/modules/modules.json": JSON.stringify({
          Modules: [{ Key: "a", Source: `file://${source}`, Dir }],
        }),
        "root/.terraform/modules/a": { link: `../../..${source.split("//")[0]}` },
        "lib/a/main.tf": 'module "b" { source = "../b" }\n',
        "lib/b/main.tf": uses("tls"),
      });
      const loaded = loadConfig(join(folder, "root"));
      return [types(loaded), loaded.diagnostics.map(({ code }) => code)];
    };
    expect(treeWith("/lib//a", ".terraform/modules/a/a")).toEqual([["tls"], []]);
    expect(treeWith("/lib/a", ".terraform/modules/a")).toEqual([[], ["unreadable-module"]]);
  });

  test("never have their password printed", () => {
    const { diagnostics } = load({
      "main.tf": 'module "m" { source = "git::https://me:hunter2@h.test/r.git?sshkey=a2V5" }\n',
    });
    expect(formatDiagnostic(diagnostics[0])).toContain("h.test/r.git");
    expect(formatDiagnostic(diagnostics[0])).not.toMatch(/hunter2|a2V5/);
  });
});

test.each([
  [{}, "terraform"],
  [{ "a.tofu": "" }, "opentofu"],
  [{ ".opentofu-version": "1.11.5" }, "opentofu"],
  [{ ".terraform.lock.hcl": 'provider "registry.opentofu.org/hashicorp/aws" {}' }, "opentofu"],
  [{ ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/aws" {}' }, "terraform"],
])("a root with %j is %s's", (files, engine) => {
  expect(load({ "main.tf": "", ...files }).engine).toBe(engine);
});

test("a .tofu file hides its namesake from OpenTofu alone, and hidden files count for neither", () => {
  const files = {
    "a.tf": uses("tf"),
    "a.tofu": uses("tofu"),
    "a.tf.json": '{"resource":{"json_x":{"y":{}}}}',
    ".b.tf": uses("hidden"),
    "c.tf~": uses("backup"),
  };
  expect(types(load(files, { engine: "terraform" }))).toEqual(["json", "tf"]);
  expect(types(load(files, { engine: "opentofu" }))).toEqual(["json", "tofu"]);
});

describe("files as people save them", () => {
  const text = `# größe\nlocals {\n  a = <<E\n名前\nE\n}\n${uses("aws")}`;

  test.each([
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["a byte order mark", `\ufeff${text}`],
    ["no final newline", text.trimEnd()],
    ["Latin-1 in a comment", Buffer.from(`# größe\n${uses("aws")}`, "latin1")],
  ])("%s gives the clean file's result", (_, content) => {
    const loaded = load({ "main.tf": content });
    expect([types(loaded), findings(loaded)]).toEqual([["aws"], []]);
  });

  test.each([
    ["main.tf", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["main.tf", Buffer.from(uses("aws"), "utf16le")],
    ["main.tf", Buffer.from('locals { a = "größe" }\n', "latin1")],
    ["main.tf.json", Buffer.from("\ufeff{}", "utf16le")],
    ["main.tf.json", Buffer.from("{}", "utf16le")],
  ])("%s in another encoding is refused with that cause (%#)", (name, content) => {
    expect(findings(load({ [name]: content }))).toEqual([`invalid-encoding ${name}:1`]);
  });
});

describe.skipIf(process.platform === "win32")("on disk", () => {
  test("a pipe, a device, a link loop, a dead link and a huge file each get a diagnostic", () => {
    const folder = tempTree({
      "device.tf": { link: "/dev/zero" },
      "loop.tf": { link: "loop.tf" },
      "dead.tf": { link: "gone" },
      "huge.tf": "",
      "main.tf": uses("aws"),
    });
    execFileSync("mkfifo", [join(folder, "pipe.tf")]);
    truncateSync(join(folder, "huge.tf"), 64 * 2 ** 20 + 1);
    const loaded = loadConfig(folder);
    expect(loaded.diagnostics.map(({ detail }) => detail)).toEqual(
      ["does not exist", "leads out of the repository", "64 MiB", "back to itself", "pipe or a device"].map((part) =>
        expect.stringContaining(part),
      ),
    );
    expect([types(loaded), loaded.complete]).toEqual([["aws"], false]);
  });

  test("a module's sources start at its real folder", () => {
    const folder = tempTree({
      "main.tf": 'module "app" { source = "./app" }\n',
      app: { link: "lib/app" },
      "lib/app/main.tf": 'module "peer" { source = "../peer" }\n',
      "lib/peer/main.tf": uses("physical"),
      "peer/main.tf": uses("lexical"),
    });
    expect(types(loadConfig(folder))).toEqual(["physical"]);
  });

  test("a link to some other kind of file is not followed", () => {
    const folder = tempTree({ credentials: "key = AKIA123 hunter2\n", "root/x.tf": { link: "../credentials" } });
    const { diagnostics, complete } = loadConfig(join(folder, "root"));
    expect(complete).toBe(false);
    expect(diagnostics.map((problem) => formatDiagnostic(problem)).join()).not.toMatch(/AKIA123|hunter2/);
  });
});

test("a file that may not be read gets a diagnostic", () => {
  const fileSystem = new MemoryFileSystem({ "/r/main.tf": "" });
  fileSystem.readFile = () => {
    throw Object.assign(new Error(), { code: "EACCES" });
  };
  expect(loadModule("/r", { fileSystem })).toMatchObject({
    complete: false,
    diagnostics: [{ detail: expect.stringContaining("permission denied") }],
  });
});
