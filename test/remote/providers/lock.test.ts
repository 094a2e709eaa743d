import { createHash } from "node:crypto";
import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { ZipFile } from "yazl";
import { loadConfig } from "../../../src/index.js";
import { installProviders, lockProviders } from "../../../src/remote/plugins.js";
import { zipOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { tempRegistry } from "../../support/registry.js";
import { LOCK, lockEntry, PLATFORM, readLock, requiring } from "./roots.js";

const FQN = "registry.terraform.io/acme/a";
const INSTALLED = `.terraform/providers/${FQN}/1.1.0/${PLATFORM}`;
const release = (mark = "") => ({
  packages: Object.fromEntries(
    [PLATFORM, "plan9_arm"].map((platform) => [platform, { "terraform-provider-a": platform + mark }]),
  ),
});

async function setUp(options = {}) {
  const registry = await tempRegistry(options);
  for (const version of ["1.0.0", "1.1.0", "1.2.0-rc1", "2.0.0"])
    registry.addProvider("acme/a", version, release(version));
  const env = { ...registry.env };
  const call =
    (action) =>
    (folders, more = {}) =>
      action(
        [folders].flat().map((folder) => loadConfig(folder, { env, ...more })),
        { env, retryCount: 0, ...more },
      );
  return {
    registry,
    env,
    root: (files = {}) => tempTree({ "main.tf": requiring({ "acme/a": "~> 1.0" }), ...files }),
    lock: call(lockProviders),
    install: call(installProviders),
    downloads: () => registry.requests.filter(({ path }) => path.endsWith(".zip")).length,
    configure: (text) => appendFileSync(env.TF_CLI_CONFIG_FILE, `provider_installation {\n${text}\n}\n`),
  };
}

const codesOf = ([{ diagnostics }]) => diagnostics.map(({ code }) => code);
const count = (folder, scheme) => readLock(folder).split(`"${scheme}:`).length - 1;
const at =
  (pattern, change) =>
  ({ path }, usual) =>
    pattern.test(path) ? { ...usual, ...change(usual.body) } : usual;
const answer = (fields) => at(/download/, (body) => ({ body: JSON.stringify({ ...JSON.parse(body), ...fields }) }));

const FAULTS = [
  ["changed checksums", at(/SUMS$/, (body) => ({ body: `${body}${"0".repeat(64)}  more.zip\n` })), "invalid-signature"],
  ["a signature that is none", at(/sig$/, () => ({ body: "junk" })), "invalid-signature"],
  ["no keys", answer({ signing_keys: { gpg_public_keys: [] } }), "invalid-signature"],
  ["an unsigned checksum", answer({ shasum: "0".repeat(64) }), "checksum-mismatch"],
  ["another zip", at(/zip$/, () => ({ body: "junk" })), "checksum-mismatch"],
  ["a cut-off download", at(/zip$/, () => ({ cutAfter: 20 })), "download-failed"],
  ["an old protocol", answer({ protocols: ["4.0"] }), "unsupported-plugin-protocol"],
  ["another platform's package", answer({ os: "plan9" }), "download-failed"],
  ["a link to a local file", answer({ download_url: "file:///a.zip" }), "download-failed"],
];

describe("lock", () => {
  test("downloads each package once for all roots", async () => {
    const { root, lock, downloads } = await setUp();
    const folders = [root(), root(), root()];
    const results = await lock(folders, { platforms: [PLATFORM, "plan9_arm"] });
    expect(results.map(({ status, providers }) => `${status} ${providers[0].version}`)).toEqual(
      Array(3).fill("written 1.1.0"),
    );
    expect([downloads(), count(folders[2], "h1"), count(folders[2], "zh")]).toEqual([2, 2, 2]);
  });

  test("keeps the pin, the comment and other hashes, until an upgrade", async () => {
    const { root, lock } = await setUp();
    const folder = root({ [LOCK]: `# Ours\r\n\r\n${lockEntry(FQN, "1.0.0", ["h1:other", "h9:$${x}"])}` });
    await lock(folder);
    expect(readLock(folder)).toMatch(/^# Ours\n\nprovider.*"1\.0\.0".*"h1:other".*"h9:\$\$\{x\}"/s);
    expect((await lock(folder))[0].status).toBe("unchanged");
    await lock(folder, { upgrade: true });
    expect([readLock(folder).includes('"1.1.0"'), count(folder, "h1"), count(folder, "h9")]).toEqual([true, 1, 0]);
  });

  test("removes an unneeded entry only when told to", async () => {
    const { root, lock } = await setUp();
    const folder = root({ [LOCK]: lockEntry(`${FQN}b`, "1.0.0") });
    expect([codesOf(await lock(folder)), readLock(folder).includes("acme/ab")]).toEqual([
      ["lock-unused-provider"],
      true,
    ]);
    expect([codesOf(await lock(folder, { prune: true })), readLock(folder).includes("acme/ab")]).toEqual([[], false]);
  });

  test("hands Terraform's pin over to OpenTofu", async () => {
    const { registry, root, lock } = await setUp();
    for (const version of ["1.0.0", "1.1.0"]) registry.addProvider("hashicorp/a", version, release());
    const folder = root({
      "main.tf": requiring({ "hashicorp/a": "" }),
      [LOCK]: lockEntry("registry.terraform.io/hashicorp/a", "1.0.0", ["h1:old"]),
    });
    await lock(folder, { engine: "opentofu" });
    expect(readLock(folder)).toContain('"registry.opentofu.org/hashicorp/a" {\n  version = "1.0.0"');
    expect(readLock(folder)).not.toMatch(/terraform\.io|h1:old/);
  });

  test.each([
    ["# Ours\n", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["// Ours\n", (text) => text],
  ])("keeps the comment %j however the file was saved", async (comment, save) => {
    const { root, lock } = await setUp();
    const text = `${comment}\nprovider "${FQN}" {\n  version = "1.0.0"\n}\n`;
    const [clean, saved] = [root({ [LOCK]: text }), root({ [LOCK]: save(text) })];
    await lock([clean, saved]);
    expect(readLock(saved)).toBe(readLock(clean));
    expect([readLock(saved).startsWith(comment), count(saved, "h1")]).toEqual([true, 1]);
  });

  test("makes no folder named ~ for a plugin cache written with one", async () => {
    const { env, root, lock, install } = await setUp();
    const folder = root();
    await lock(folder);
    appendFileSync(env.TF_CLI_CONFIG_FILE, 'plugin_cache_dir = "~/.terraform.d/plugin-cache"\n');
    expect(codesOf(await install(folder))).toEqual(["invalid-cli-config"]);
    expect(readdirSync(folder)).toEqual([".terraform", LOCK, "main.tf"]);
  });

  test("takes an unsigned release only from OpenTofu's own registry", async () => {
    const { registry, env, root, lock } = await setUp();
    registry.intercept = answer({ signing_keys: null });
    const engine = "opentofu";
    expect(await lock(root(), { engine })).toMatchObject([{ status: "written", providers: [{ signedBy: undefined }] }]);
    expect(codesOf(await lock(root({ "main.tf": requiring({ [FQN]: "" }) }), { engine }))).toEqual([
      "invalid-signature",
    ]);
    expect(codesOf(await lock(root(), { engine, env: { ...env, OPENTOFU_ENFORCE_GPG_VALIDATION: "true" } }))).toEqual([
      "invalid-signature",
    ]);
  });

  test.each(FAULTS)("changes nothing after %s", async (_, fault, code) => {
    const { registry, root, lock } = await setUp();
    const before = lockEntry(FQN, "1.0.0");
    const folder = root({ [LOCK]: before });
    registry.intercept = fault;
    expect([codesOf(await lock(folder)), readLock(folder), readdirSync(folder)]).toEqual([
      [code],
      before,
      [LOCK, "main.tf"],
    ]);
  });

  test.each([
    ["an incomplete tree", { "call.tf": 'module "m" { source = "acme/m/x" }' }, "lock-refused"],
    ["a broken file", { "broken.tf": "resource {" }, "lock-refused"],
    ["a malformed lock file", { [LOCK]: "<<<<<<< HEAD\n" }, "lock-invalid"],
    ["a pinned prerelease that no constraint names", { [LOCK]: lockEntry(FQN, "1.2.0-rc1") }, "lock-version-mismatch"],
    ["a pin that is ruled out", { [LOCK]: lockEntry(FQN, "2.0.0") }, "lock-version-mismatch"],
    [
      "a release that was replaced",
      { [LOCK]: lockEntry(FQN, "1.0.0", [`zh:${"0".repeat(64)}`]) },
      "provider-checksum-mismatch",
    ],
    ["a constraint that nothing meets", { "main.tf": requiring({ "acme/a": "> 2" }) }, "no-matching-provider-version"],
    ["an unknown provider among others", { "main.tf": requiring({ "acme/a": "", "acme/b": "" }) }, "not-in-registry"],
  ])("refuses %s", async (_, files, code) => {
    const { root, lock } = await setUp();
    const folder = root(files);
    expect([codesOf(await lock(folder)), readLock(folder)]).toEqual([[code], files[LOCK]]);
  });

  test("sends the token to the registry alone", async () => {
    const { registry, root, lock } = await setUp({ token: "t" });
    expect(codesOf(await lock(root(), { tokens: { "registry.terraform.io": "t" } }))).toEqual([]);
    expect(
      registry.requests.filter(({ path, headers }) => path.startsWith("/releases") && headers.authorization),
    ).toEqual([]);
  });

  test("pools the versions of all methods, unless it is to go direct", async () => {
    const { root, lock, configure } = await setUp();
    const mirror = tempTree({ [`${FQN}/1.5.0/${PLATFORM}/terraform-provider-a`]: "" });
    configure(`direct {}\nfilesystem_mirror { path = "${mirror}" }`);
    const [[pooled], [direct]] = [await lock(root()), await lock(root(), { direct: true })];
    expect([pooled.providers[0].version, direct.providers[0].version]).toEqual(["1.5.0", "1.1.0"]);
  });

  test("does not add a mirror's other build to a release that a registry vouched for", async () => {
    const { root, lock } = await setUp();
    const folder = root();
    await lock(folder);
    const before = readLock(folder);
    writeTree(folder, { [`terraform.d/plugins/${FQN}/1.1.0/${PLATFORM}/terraform-provider-a`]: "other" });
    expect([codesOf(await lock(folder)), readLock(folder)]).toEqual([["provider-checksum-mismatch"], before]);
  });

  test("holds a network mirror to the h1: hash that it lists", async () => {
    const { registry, root, lock, configure } = await setUp({ tls: true });
    const [{ providers }] = await lock(root());
    configure(`network_mirror { url = "${registry.mirrorUrl}" }`);
    const listing = (hash) => at(/1\.1\.0\.json$/, (body) => ({ body: body.replace(/zh:\w+/g, hash) }));
    registry.intercept = listing(providers[0].hashes[0]);
    expect(codesOf(await lock(root()))).toEqual([]);
    registry.intercept = listing("h1:other");
    expect(codesOf(await lock(root()))).toEqual(["checksum-mismatch"]);
  });

  test("takes the h1: hash of providers mirror, which counts a zip's folders, and locks the unpacked one", async () => {
    const { registry, root, lock, configure } = await setUp({ tls: true });
    configure(`network_mirror { url = "${registry.mirrorUrl}" }`);
    const zip = new ZipFile();
    zip.addEmptyDirectory("docs/");
    zip.addBuffer(Buffer.from("a"), "terraform-provider-a");
    zip.end();
    const bytes = await buffer(zip.outputStream);
    const sha256 = (text, encoding = "hex") => createHash("sha256").update(text).digest(encoding);
    const unpacked = `${sha256("a")}  terraform-provider-a\n`;
    const listed = `h1:${sha256(`${sha256("")}  docs/\n${unpacked}`, "base64")}`;
    const listing = at(/1\.1\.0\.json$/, (body) => ({ body: body.replace(/zh:\w+/g, listed) }));
    registry.intercept = (request, usual) => at(/zip$/, () => ({ body: bytes }))(request, listing(request, usual));
    expect(await lock(root())).toMatchObject([{ providers: [{ hashes: [`h1:${sha256(unpacked, "base64")}`] }] }]);
  });

  test("the command reports each root, and one failure does not stop the others", async () => {
    const { env, root } = await setUp();
    const [cwd, other] = [root(), root({ "main.tf": requiring({ "acme/b": "" }) })];
    const { status, stdout } = await tftree(["lock", other, "."], { cwd, env });
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^Wrote \.terraform\.lock\.hcl\n {2}acme\/a {2}1\.1\.0 \(new\) {2}signed/),
    ]);
    expect(JSON.parse((await tftree(["lock", "--json"], { cwd, env })).stdout)).toMatchObject({
      status: "unchanged",
      providers: { [FQN]: { version: "1.1.0" } },
    });
    expect((await tftree(["lock", "--platform", "../x"], { cwd, env })).status).toBe(2);
  });
});

describe("install", () => {
  test("unpacks once for all roots, and then only what has changed", async () => {
    const { root, lock, install, downloads } = await setUp();
    const folders = [root(), root()];
    await lock(folders);
    const statuses = async () => (await install(folders)).map(({ providers }) => providers[0].status);
    expect([await statuses(), await statuses(), downloads()]).toEqual([
      ["unpacked", "unpacked"],
      ["present", "present"],
      2,
    ]);
    expect(statSync(join(folders[0], INSTALLED, "terraform-provider-a")).mode & 0o100).not.toBe(0);
    writeTree(join(folders[1], INSTALLED), { extra: "" });
    expect([await statuses(), readdirSync(join(folders[1], INSTALLED))]).toEqual([
      ["present", "unpacked"],
      ["terraform-provider-a"],
    ]);
  });

  test("adds this platform's hash where a signed zip vouches for it", async () => {
    const { root, lock, install } = await setUp();
    const folder = root();
    await lock(folder, { platforms: ["plan9_arm"] });
    expect([(await install(folder))[0].lockUpdated, count(folder, "h1")]).toEqual([true, 2]);
  });

  test("fills the plugin cache, links to it, and mends it", async () => {
    const { env, root, lock, install } = await setUp();
    env.TF_PLUGIN_CACHE_DIR = tempTree();
    const [first, second, third] = [root(), root(), root()];
    await lock([first, second, third]);
    await install(first);
    expect(codesOf(await install(second, { offline: true }))).toEqual([]);
    const cached = join(env.TF_PLUGIN_CACHE_DIR, FQN, "1.1.0", PLATFORM);
    expect(realpathSync(join(second, INSTALLED))).toBe(cached);
    writeTree(cached, { "terraform-provider-a": "changed" });
    await install(third);
    expect(readFileSync(join(third, INSTALLED, "terraform-provider-a"), "utf8")).toBe(`${PLATFORM}1.1.0`);
  });

  test.each(["packed", "unpacked", "network"])("takes a package from a %s mirror, if it matches", async (kind) => {
    const { registry, root, lock, install, configure } = await setUp({ tls: true });
    const files = release("1.1.0").packages[PLATFORM];
    const mirror = tempTree(
      kind === "packed"
        ? { [`${FQN}/terraform-provider-a_1.1.0_${PLATFORM}.zip`]: await zipOf(files) }
        : { [`${FQN}/1.1.0/${PLATFORM}/terraform-provider-a`]: files["terraform-provider-a"] },
    );
    const [good, bad] = [root(), root({ [LOCK]: lockEntry(FQN, "1.1.0", ["h1:other", "zh:other"]) })];
    await lock(good);
    configure(
      kind === "network"
        ? `network_mirror { url = "${registry.mirrorUrl}" }`
        : `filesystem_mirror { path = "${mirror}" }`,
    );
    registry.intercept = at(/^\/v1/, () => ({ status: 500 }));
    expect([codesOf(await install(good)), lstatSync(join(good, INSTALLED)).isSymbolicLink()]).toEqual([
      [],
      kind === "unpacked",
    ]);
    expect([codesOf(await install(bad)), existsSync(join(bad, ".terraform"))]).toEqual([
      ["provider-checksum-mismatch"],
      false,
    ]);
  });

  test.each(FAULTS)("changes nothing after %s", async (_, fault, code) => {
    const { registry, root, lock, install } = await setUp();
    const folder = root();
    await lock(folder);
    registry.intercept = fault;
    expect([codesOf(await install(folder)), readdirSync(folder)]).toEqual([[code], [LOCK, "main.tf"]]);
  });

  test("makes no request with --offline", async () => {
    const { registry, env, root, lock } = await setUp();
    const cwd = root();
    await lock(cwd);
    registry.requests.length = 0;
    expect([(await tftree(["get", "--providers", "--offline"], { cwd, env })).status, registry.requests]).toEqual([
      1,
      [],
    ]);
  });

  test("needs a lock entry", async () => {
    const { root, install } = await setUp();
    expect(codesOf(await install(root()))).toEqual(["lock-missing-provider"]);
  });
});
