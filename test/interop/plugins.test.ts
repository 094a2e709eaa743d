import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { hashFolder } from "../../src/remote/plugins.js";
import { zipOf } from "../../src/testing/index.js";
import { DEMO_FQN, demoRoot, LOCK, PLATFORM, readLock, requiring } from "../remote/providers/roots.js";
import { CASES, filesOf } from "../remote/providers/schema-cases.js";
import { DEMO, DEMO_6 } from "../remote/providers/test-provider.js";
import { tempTree, writeTree } from "../support/folders.js";
import { ENGINES, run, tftree } from "../support/programs.js";
import { tempRegistry } from "../support/registry.js";

const BIN = process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, "terraform")));
const MIRROR = join(BIN, "../plugins");
const HASHICORP = "registry.terraform.io/hashicorp";
const PLATFORMS = [PLATFORM, "freebsd_arm", "windows_386"];

const NULL_VERSION = readdirSync(join(MIRROR, HASHICORP, "null"))[0];
const NULL_FOLDER = join(MIRROR, HASHICORP, "null", NULL_VERSION, PLATFORM);
const NULL_FILES = Object.fromEntries(
  readdirSync(NULL_FOLDER).map((name) => [name, readFileSync(join(NULL_FOLDER, name))]),
);
const nullZip = zipOf({ ...NULL_FILES, "docs/LICENSE.txt": "text", "docs.txt": "", ".hidden": "" });

const stubs = (type) =>
  Object.fromEntries(PLATFORMS.map((platform) => [platform, { [`terraform-provider-${type}`]: platform }]));
const entriesOf = (folder) => readLock(folder).replace(/^(#.*\n)+/, "");

async function succeed(result) {
  const { status, stdout, stderr } = await result;
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

describe.each(ENGINES)("$engine", ({ engine, program }) => {
  const ours = (args, where) => tftree([...args, "--engine", engine], where);

  async function registryWithNull(options = {}) {
    const registry = await tempRegistry(options);
    return registry.addProvider("hashicorp/null", NULL_VERSION, {
      packages: { ...stubs("null"), [PLATFORM]: await nullZip },
    });
  }

  test("locks as providers lock does, at first and as the configuration changes", async () => {
    const registry = await tempRegistry();
    const { env } = registry;
    for (const version of ["1.0.0", "1.10.0", "1.9.0", "1.11.0-rc1", "2.0.0"]) {
      for (const address of ["acme/a", "acme-b/b", "acme/c"])
        registry.addProvider(address, version, { packages: stubs(address.at(-1)) });
    }
    const [mine, theirs] = [tempTree(), tempTree()];
    const step = async (files, platforms) => {
      for (const folder of [mine, theirs]) writeTree(folder, files);
      await succeed(ours(["lock", ...platforms.map((name) => `--platform=${name}`)], { cwd: mine, env }));
      await succeed(
        run(program, ["providers", "lock", ...platforms.map((name) => `-platform=${name}`)], { cwd: theirs, env }),
      );
      expect(entriesOf(mine)).toBe(entriesOf(theirs));
    };
    const call = 'module "child" { source = "./child" }\nresource "terraform_data" "a" {}\n';
    writeTree(theirs, {
      ".terraform/modules/modules.json": JSON.stringify({
        Modules: [{ Key: "child", Source: "./child", Dir: "child" }],
      }),
    });
    const child = requiring({ "acme/a": ">= 1, != 1.5", "registry.test/acme/c": "1.11.0-rc1" });
    await step(
      { "main.tf": requiring({ "acme/a": "~> 1.0", "acme-b/b": "" }) + call, "child/main.tf": child },
      PLATFORMS.slice(1),
    );
    await step({ "main.tf": requiring({ "acme/a": "< 3" }) + call }, [PLATFORM]);
  });

  test("locks a provider that only the state needs, which needs no provider block", async () => {
    const { env } = await registryWithNull();
    const resource = { mode: "managed", type: "null_resource", name: "a", provider: `provider["${HASHICORP}/null"]` };
    const resources = [{ ...resource, instances: [{ schema_version: 0, attributes: { id: "1" } }] }];
    const state = { version: 4, terraform_version: "1.5.0", serial: 1, lineage: "x", outputs: {}, resources };
    const where = { cwd: tempTree({ "main.tf": "", "terraform.tfstate": JSON.stringify(state) }), env };
    await succeed(ours(["lock"], where));
    await succeed(run(program, ["init", "-lockfile=readonly"], where));
    await succeed(run(program, ["plan"], where));
    await succeed(ours(["check", "--strict"], where));
  });

  test("locks from a network mirror what init accepts", async () => {
    const { env, mirrorUrl } = await registryWithNull({ tls: true });
    appendFileSync(env.TF_CLI_CONFIG_FILE, `provider_installation {\nnetwork_mirror { url = "${mirrorUrl}" }\n}\n`);
    const where = { cwd: tempTree({ "main.tf": 'resource "null_resource" "a" {}\n' }), env };
    await succeed(ours(["lock"], where));
    await succeed(run(program, ["init", "-lockfile=readonly"], where));
    await succeed(run(program, ["validate"], where));
  });

  test.each(["this platform", "another platform", "the plugin cache"])(
    "validate and init accept our work, with %s",
    async (variant) => {
      const registry = await registryWithNull();
      const env = { ...registry.env, ...(variant === "the plugin cache" && { TF_PLUGIN_CACHE_DIR: tempTree() }) };
      const where = { cwd: tempTree({ "main.tf": 'resource "null_resource" "a" {}\n' }), env };
      await succeed(ours(["lock", `--platform=${PLATFORMS[variant === "another platform" ? 1 : 0]}`], where));
      await succeed(ours(["get", "--providers"], where));
      await succeed(run(program, ["validate"], where));
      await succeed(ours(["check", "--schemas", "--verify-plugins"], where));
      const lock = readLock(where.cwd);
      rmSync(join(where.cwd, ".terraform"), { recursive: true });
      await succeed(run(program, ["init", "-lockfile=readonly"], where));
      await succeed(run(program, ["init"], where));
      expect(readLock(where.cwd)).toBe(lock);
    },
  );

  test.each([
    ["a wrong signature", /SUMS$/, (body) => ({ body: `${body}\n` }), /signature/],
    ["a wrong hash", /zip$/, (body) => ({ body: Buffer.concat([body, Buffer.alloc(1)]) }), /checksum/],
    ["a cut-off download", /zip$/, () => ({ cutAfter: 20 }), /cut off/],
  ])("%s fails for both, and changes nothing", async (_, pattern, change, message) => {
    const registry = (await tempRegistry()).addProvider("acme/a", "1.0.0", { packages: stubs("a") });
    registry.intercept = ({ path }, usual) => (pattern.test(path) ? { ...usual, ...change(usual.body) } : usual);
    const where = { cwd: tempTree({ "main.tf": requiring({ "acme/a": "" }) }), env: registry.env };
    expect(await ours(["lock"], where)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(readdirSync(where.cwd)).toEqual(["main.tf"]);
    expect((await run(program, ["providers", "lock"], where)).status).toBe(1);
  });

  // restapi speaks protocol 6. aws takes a while, and is compared where it is installed.
  test.for(["null random", "restapi", "aws"])("prints the schemas of %s", async (types, { skip }) => {
    const sources = types.split(" ").map((type) => `${HASHICORP}/${type}`);
    if (types !== "null random" && !existsSync(join(MIRROR, sources[0]))) skip("This provider is not installed.");
    const where = {
      cwd: tempTree({ "main.tf": requiring(Object.fromEntries(sources.map((source) => [source, ""]))) }),
    };
    await succeed(run(program, ["init", `-plugin-dir=${MIRROR}`], where));
    const mine = await succeed(ours(["schemas"], where));
    const theirs = await succeed(
      run(program, ["providers", "schema", "-json"], { ...where, env: { TF_CLI_CONFIG_FILE: "/dev/null" } }),
    );
    expect(mine === theirs, "The texts are the same").toBe(true);
  });

  /** The engine finds the test provider through dev_overrides. */
  function overriding({ cwd, executable, env }) {
    const overrides = `dev_overrides {\n"${DEMO_FQN}" = "${dirname(executable)}"\n}`;
    writeTree(env.HOME, { ".terraformrc": `provider_installation {\n${overrides}\n}` });
    return { cwd, env: { ...env, TF_DISABLE_PLUGIN_TLS: "1" } };
  }

  test.each([5, 6])("prints the test provider's schema over protocol %i", async (protocol) => {
    const where = overriding(await demoRoot({ protocol, schema: protocol === 5 ? DEMO : DEMO_6 }));
    const theirs = await succeed(run(program, ["providers", "schema", "-json"], where));
    expect(JSON.parse(await succeed(ours(["schemas"], where)))).toEqual(JSON.parse(theirs));
  });

  test("finds the errors that validate finds", async () => {
    const files = CASES.flatMap(([, own], index) =>
      Object.entries(filesOf(own)).map(([name, text]) => [`c${index}/${name}`, text]),
    );
    const calls = CASES.map((_, index) => `module "c${index}" {\nsource = "./c${index}"\nitems = var.items\n}\n`);
    const where = overriding(
      await demoRoot({ schema: DEMO_6 }, { ...Object.fromEntries(files), "main.tf": calls.join("") }),
    );
    await succeed(run(program, ["get"], where));
    const errorsOf = ({ stdout }) =>
      JSON.parse(stdout)
        .diagnostics.filter(({ severity }) => severity === "error")
        .map(({ range }) => `${CASES[Number.parseInt(range.filename.slice(1), 10)][0]}: line ${range.start.line}`)
        .sort();
    const theirs = errorsOf(await run(program, ["validate", "-json"], where));
    expect(errorsOf(await ours(["check", "--schemas", "--json"], where))).toEqual(theirs);
    expect(theirs.length).toBeGreaterThan(25);
  });

  test("agrees with a real provider on what it checks itself", async () => {
    const resources = [
      'resource "random_string" "deprecated" {\n  length = 4\n  number = true\n}',
      'resource "random_string" "read_only" {\n  length = 4\n  result = "a"\n}',
      'resource "random_string" "null" {\n  length = null\n}',
    ];
    const where = {
      cwd: tempTree({ "main.tf": `${requiring({ [`${HASHICORP}/random`]: "> 3" })}${resources.join("\n")}\n` }),
    };
    await succeed(run(program, ["init", `-plugin-dir=${MIRROR}`], where));
    const findingsOf = ({ stdout }) =>
      JSON.parse(stdout)
        .diagnostics.map(({ severity, range }) => `${range.start.line} ${severity}`)
        .sort();
    expect(findingsOf(await ours(["check", "--schemas", "--json"], where))).toEqual(
      findingsOf(await run(program, ["validate", "-json"], where)),
    );
  });

  test.each([
    ["capital letters", { [`mirror/Example.com/ACME/Demo/1.2/${PLATFORM}/terraform-provider-demo`]: "" }],
    ["a linked platform", { [`mirror/${DEMO_FQN}/1.2.0/${PLATFORM}`]: { link: "../../../../../other/1.2.0/any" } }],
    ["a linked version", { [`mirror/${DEMO_FQN}/1.2.0`]: { link: "../../../../other/1.2.0" } }],
    ["a prerelease", { [`mirror/${DEMO_FQN}/1.2.0-rc1/${PLATFORM}/terraform-provider-demo`]: "" }],
    ["a flat file", { "mirror/terraform-provider-demo_v1.2.0_x5": "" }],
  ])("selects what init does from a mirror with %s", async (_, files) => {
    const cwd = tempTree({
      "main.tf": requiring({ [DEMO_FQN]: "" }),
      "cli.tfrc": 'provider_installation {\nfilesystem_mirror { path = "mirror" }\n}\n',
      [`mirror/${DEMO_FQN}/1.0.0/${PLATFORM}/terraform-provider-demo`]: "",
      [`other/1.2.0/${PLATFORM}/terraform-provider-demo`]: "",
      "other/1.2.0/any/terraform-provider-demo": "",
      ...files,
    });
    const where = { cwd, env: { TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc") } };
    const { version } = JSON.parse(await succeed(ours(["plugins", "--json"], where))).providers[DEMO_FQN].package;
    await succeed(run(program, ["init"], where));
    expect(readLock(cwd)).toContain(`version = "${version}"`);
  });

  test("hashes an unpacked package as init does", async () => {
    const mirror = tempTree();
    const folder = writeTree(join(mirror, DEMO_FQN, "1.0.0", PLATFORM), {
      "terraform-provider-demo": "a",
      "b/c": "",
      "b.d": "",
      é: "",
      link: { link: "b.d" },
    });
    const cwd = tempTree({ "main.tf": requiring({ [DEMO_FQN]: "" }) });
    await succeed(run(program, ["init", `-plugin-dir=${mirror}`], { cwd }));
    expect(readFileSync(join(cwd, LOCK), "utf8")).toContain(await hashFolder(folder));
  });
});
