// No change to a lock file loses a pin or a hash unasked.
import { readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Constraints, loadConfig, MemoryFileSystem } from "../../../src/index.js";
import { lockProviders, planLocks } from "../../../src/remote/plugins.js";
import { stateOf } from "../../checks/support.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { CLI, run, tftree } from "../../support/programs.js";
import { LOCK, lockEntry, PLATFORM, readLock, requiring } from "./roots.js";
import { answer, codesOf, count, FQN, release, setUp } from "./support.js";

const OTHER_FQN = "registry.terraform.io/acme/b";
const BOTH = [PLATFORM, "plan9_arm"];
const pins = ([{ providers }]) => providers.map(({ provider, version }) => `${provider.type} ${version}`);

async function withTwoProviders() {
  const context = await setUp();
  for (const version of ["1.0.0", "1.1.0"]) context.registry.addProvider("acme/b", version, release(version));
  const folder = context.root({
    "main.tf": requiring({ "acme/a": ">= 1.0", "acme/b": ">= 1.0" }),
    [LOCK]: lockEntry(FQN, "1.0.0") + lockEntry(OTHER_FQN, "1.0.0", ["h1:old"]),
  });
  return { ...context, folder };
}

describe("single providers", () => {
  test("the command upgrades those that are named, and refuses a name that means none", async () => {
    const { env, folder: cwd } = await withTwoProviders();
    const { stdout } = await tftree(["lock", "--upgrade=a"], { cwd, env });
    expect(stdout).toMatch(/acme\/a +1\.0\.0 -> 2\.0\.0 .*\n +acme\/b +1\.0\.0 /);
    expect((await tftree(["lock", "--upgrade=c"], { cwd, env })).status).toBe(2);
  });

  test("a plan stays within its bounds, asks nothing about other providers, and writes nothing", async () => {
    const { registry, env, folder } = await withTwoProviders();
    const before = readLock(folder);
    const within = new Map([[FQN, Constraints.parse("< 2.0", "provider")]]);
    const plans = await planLocks(folder, { env, upgrade: true, only: [FQN], within });
    expect([pins(plans), plans[0].before, readLock(folder)]).toEqual([["a 1.1.0", "b 1.0.0"], before, before]);
    expect(plans[0].text).toMatch(/acme\/b" \{\n.*"1\.0\.0"\n +constraints = ">= 1\.0\.0"\n.*\n +"h1:old",\n +\]/);
    expect(registry.requests.filter(({ path }) => path.includes("acme/b"))).toEqual([]);
  });
});

describe("platforms", () => {
  test("are the project file's, unless others are given", async () => {
    const { root, lock } = await setUp();
    const files = { ".tftree.hcl": `platforms = ${JSON.stringify(BOTH)}` };
    const [byProject, byOption] = [root(files), root(files)];
    await lock(byProject);
    await lock(byOption, { platforms: ["plan9_arm"] });
    expect([count(byProject, "h1"), count(byOption, "h1")]).toEqual([2, 1]);
  });

  test.each([
    [BOTH, undefined, ["lock-platform-dropped"]],
    [["plan9_arm"], undefined, ["lock-platform-dropped"]],
    [[PLATFORM], undefined, []],
    [BOTH, BOTH, []],
  ])("an upgrade from %j to %j warns %j", async (before, after, expected) => {
    const { root, lock } = await setUp();
    const folder = root({ [LOCK]: lockEntry(FQN, "1.0.0") });
    await lock(folder, { platforms: before });
    expect(codesOf(await lock(folder, { platforms: after, upgrade: true }))).toEqual(expected);
  });

  test("the one that is dropped is named, if a mirror here shows which it is", async () => {
    const { root, lock } = await setUp();
    const program = (version, platform) => [
      `terraform.d/plugins/${FQN}/${version}/${platform}/terraform-provider-a`,
      platform,
    ];
    const mirror = ["1.0.0", "1.1.0"].flatMap((version) => BOTH.map((platform) => program(version, platform)));
    const folder = root({ [LOCK]: lockEntry(FQN, "1.0.0"), ...Object.fromEntries(mirror) });
    await lock(folder, { platforms: BOTH });
    expect((await lock(folder, { upgrade: true }))[0].diagnostics[0].detail).toContain("has a hash for plan9_arm");
  });

  test("OpenTofu locks the h1: hash of each that its registry lists, and holds the download to it", async () => {
    const { registry, root, lock } = await setUp();
    const [{ providers }] = await lock(root());
    const other = `h1:${"A".repeat(43)}=`;
    const listing = (own) => answer({ packages: { [PLATFORM]: { hashes: [own] }, plan9_arm: { hashes: [other] } } });
    registry.intercept = listing(providers[0].hashes[0]);
    const [tofu, terraform] = [root(), root()];
    await Promise.all([lock(tofu, { engine: "opentofu" }), lock(terraform)]);
    expect([readLock(tofu).includes(other), readLock(terraform).includes(other)]).toEqual([true, false]);
    registry.intercept = listing(other);
    expect(codesOf(await lock(root(), { engine: "opentofu" }))).toEqual(["checksum-mismatch"]);
  });
});

describe("writing", () => {
  test("two runs at once, for two platforms, keep the hashes of both", async () => {
    const { root, lock } = await setUp({ latency: 10 });
    const folder = root();
    await Promise.all(BOTH.map((platform) => lock(folder, { platforms: [platform] })));
    expect([count(folder, "h1"), readdirSync(folder)]).toEqual([2, [LOCK, "main.tf"]]);
  });

  test("a linked file survives a disk with no room", async () => {
    const before = lockEntry(FQN, "1.0.0");
    const cwd = tempTree({
      "main.tf": requiring({ "acme/a": "" }),
      "shared.hcl": before,
      [LOCK]: { link: "shared.hcl" },
      [`terraform.d/plugins/${FQN}/1.0.0/${PLATFORM}/terraform-provider-a`]: "",
    });
    const { status, stderr } = await run("sh", ["-c", 'ulimit -f 0; exec "$0" "$1" lock', process.execPath, CLI], {
      cwd,
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining("cannot be written")]);
    expect([readlinkSync(join(cwd, LOCK)), readLock(cwd)]).toEqual(["shared.hcl", before]);
  });

  test("a root in memory is read and written there", async () => {
    const { env, root, install } = await setUp();
    const folder = root({ [LOCK]: "# on disk\n" });
    const path = join(folder, LOCK);
    const fileSystem = new MemoryFileSystem({
      [join(folder, "main.tf")]: requiring({ "acme/a": "" }),
      [path]: lockEntry(FQN, "1.0.0"),
    });
    expect(pins(await lockProviders([loadConfig(folder, { fileSystem })], { env }))).toEqual(["a 1.0.0"]);
    expect(new TextDecoder().decode(fileSystem.readFile(path, Infinity))).toContain("h1:");
    expect(codesOf(await install(folder, { fileSystem }))).toEqual(["install-failed"]);
    expect([readLock(folder), readdirSync(folder)]).toEqual(["# on disk\n", [LOCK, "main.tf"]]);
  });
});

describe("the local state", () => {
  test("has its providers locked, and never pruned", async () => {
    const { root, lock } = await setUp();
    const folder = root({ "main.tf": "", "terraform.tfstate": stateOf(`provider["${FQN}"]`) });
    expect(pins(await lock(folder))).toEqual(["a 2.0.0"]);
    expect(await lock(folder, { prune: true })).toMatchObject([{ status: "unchanged", diagnostics: [] }]);
    writeTree(folder, { "terraform.tfstate": '{"encryption_version": "v0"}' });
    const [{ status, diagnostics }] = await lock(folder, { prune: true });
    expect([status, diagnostics[0].detail]).toEqual(["unchanged", expect.stringContaining("state cannot be read")]);
  });
});

test.each([
  ["opentofu", "registry.terraform.io"],
  ["terraform", "registry.opentofu.org"],
])("%s keeps the pins of %s in any namespace, and says once that they move", async (engine, host) => {
  const { folder, lock } = await withTwoProviders();
  writeTree(folder, { [LOCK]: lockEntry(`${host}/acme/a`, "1.0.0") + lockEntry(`${host}/acme/b`, "1.0.0") });
  const results = await lock(folder, { engine });
  expect([pins(results), codesOf(results)]).toEqual([["a 1.0.0", "b 1.0.0"], ["lock-other-registry"]]);
  expect(readLock(folder)).not.toContain(host);
});

test.each([
  ["terraform", `Basic ${btoa("me:pw")}`],
  ["opentofu", undefined],
])("for a provider's zip %s sends the netrc login %s", async (engine, header) => {
  const { registry, env, root, lock } = await setUp();
  env.NETRC = join(tempTree({ netrc: "machine 127.0.0.1 login me password pw" }), "netrc");
  await lock(root(), { engine });
  expect(registry.requests.find(({ path }) => path.endsWith(".zip")).headers.authorization).toBe(header);
});

test("a provider of localterraform.com comes from the backend's host, and keeps its own name", async () => {
  const { root, lock } = await setUp();
  const cloud = 'terraform {\n  cloud { hostname = "registry.test" }\n}\n';
  const folder = root({ "main.tf": cloud + requiring({ "localterraform.com/acme/a": "" }) });
  expect([codesOf(await lock(folder)), readLock(folder)]).toEqual([[], expect.stringContaining("localterraform.com")]);
});
