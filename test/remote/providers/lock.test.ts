import { createHash } from "node:crypto";
import { appendFileSync, readdirSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { ZipFile } from "yazl";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { LOCK, lockEntry, PLATFORM, readLock, requiring } from "./roots.js";

import { answer, at, codesOf, count, FAULTS, FQN, release, setUp } from "./support.js";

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
    expect(readLock(folder)).toMatch(/^# Ours\r\n\r\nprovider.*"1\.0\.0".*"h1:other".*"h9:\$\$\{x\}"/s);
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
    expect(codesOf(await lock(folder, { engine: "opentofu" }))).toEqual(["lock-other-registry"]);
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
    expect(readLock(saved)).toBe(save(readLock(clean)));
    expect([readLock(clean).startsWith(comment), count(saved, "h1")]).toEqual([true, 1]);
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
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^Locked:\n {2}acme\/a {2}1\.1\.0 \(new\) {2}signed .* 1 root: \.\n\n2 roots: 1 written, 1 not locked/,
    );
    expect(JSON.parse((await tftree(["lock", "--json"], { cwd, env })).stdout)).toMatchObject({
      status: "unchanged",
      providers: { [FQN]: { version: "1.1.0" } },
    });
    expect((await tftree(["lock", "--platform", "../x"], { cwd, env })).status).toBe(2);
  });
});
