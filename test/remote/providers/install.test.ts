import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { zipOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { LOCK, lockEntry, PLATFORM } from "./roots.js";

import { at, codesOf, count, FAULTS, FQN, INSTALLED, release, setUp } from "./support.js";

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
