import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import glob from "fast-glob";
import { describe, expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";

const TREES = join(import.meta.dirname, "../../testdata/export");
const BIN = (process.env.PATH ?? "").split(delimiter).find((folder) => existsSync(join(folder, "terraform"))) ?? "";
const PACKAGES = join(BIN, "../plugins/registry.terraform.io");

/** Parses JSON with each number as its digits, so that rounding cannot hide a difference. */
function parseExactly(text) {
  return JSON.parse(
    text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.e+-]*)/g, (all, number) => (number ? `"#${number}"` : all)),
  );
}

/** Plans a folder, with the same providers under both engines' hosts. */
async function planned(program, cwd) {
  const links = glob
    .sync("hashicorp/{null,random}/*/*", { cwd: PACKAGES, onlyFiles: false })
    .flatMap((path) => ["terraform.io", "opentofu.org"].map((host) => [`registry.${host}/${path}`, path]));
  const mirror = tempTree();
  for (const [to, from] of links)
    cpSync(join(PACKAGES, from), join(mirror, to), { recursive: true, dereference: true });
  const engine = async (...args) => {
    const { status, stdout, stderr } = await run(program, args, { cwd });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  await engine("init", `-plugin-dir=${mirror}`);
  await engine("plan", "-input=false", "-out=plan");
  return { configuration: parseExactly(await engine("show", "-json", "plan")).configuration, engine };
}

describe.each(ENGINES)("export --format plan equals $program show -json", ({ engine, program }) => {
  const exported = async (cwd, ...args) => {
    const { status, stdout, stderr } = await tftree(["export", "--format=plan", "--engine", engine, ...args], { cwd });
    expect(status, stderr).toBe(0);
    return parseExactly(stdout);
  };

  test.each(["expressions", "providers", "syntaxes"])("%s", async (name) => {
    const cwd = tempTree();
    cpSync(join(TREES, name), cwd, { recursive: true });
    const beforeInit = await exported(cwd);
    const { configuration } = await planned(program, cwd);
    expect(beforeInit).toEqual(configuration);
    expect(parseExactly(readFileSync(join(TREES, `${name}.${engine}.json`), "utf8"))).toEqual(configuration);
  });

  test("schema versions, given the schemas", async () => {
    const cwd = tempTree({ "main.tf": 'resource "random_password" "a" { length = 8 }' });
    const real = await planned(program, cwd);
    writeFileSync(join(cwd, "schemas.json"), await real.engine("providers", "schema", "-json"));
    expect(real.configuration.root_module.resources[0].schema_version).not.toBe("#0");
    expect(await exported(cwd, "--schemas=schemas.json")).toEqual(real.configuration);
  });
});
