import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Constraints, loadConfig } from "../../../src/index.js";
import { findPackages, hashFolder, hashZipContent } from "../../../src/remote/plugins.js";
import { zipOf } from "../../../src/testing/index.js";
import { tempTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { demoRoot, LOCK, lockEntry, PLATFORM, requiring } from "./roots.js";

const FQN = "registry.terraform.io/acme/a";
const unpacked = (folder, version, platform = PLATFORM, suffix = "") => ({
  [`${folder}/${FQN}/${version}/${platform}/terraform-provider-a_v${version}${suffix}`]: "",
});
const packed = (folder, version) => ({ [`${folder}/${FQN}/terraform-provider-a_${version}_${PLATFORM}.zip`]: "" });
const methods = (text) => ({ "home/.terraformrc": `provider_installation {\n${text}\n}\n` });
const locked = (version) => ({ [LOCK]: lockEntry(FQN, version) });
const MIRROR = methods('filesystem_mirror { path = "mirror" }');

function find(files) {
  const folder = tempTree({ "main.tf": requiring({ "acme/a": "~> 1.0" }), ...files });
  const env = { HOME: join(folder, "home"), TF_PLUGIN_CACHE_DIR: join(folder, "cache") };
  return findPackages(loadConfig(folder, { env }), { env });
}

test.each([
  [
    "the locked version, not the newest",
    { ...locked("1.0.0"), ...unpacked(".terraform/providers", "1.0.0"), ...unpacked(".terraform/providers", "1.1.0") },
    "installed 1.0.0 installed",
  ],
  [
    "the cache before a mirror",
    { ...locked("1.0.0"), ...MIRROR, ...unpacked("mirror", "1.0.0"), ...unpacked("cache", "1.0.0") },
    "available 1.0.0 plugin-cache",
  ],
  [
    "the newest that fits in a mirror",
    { ...MIRROR, ...unpacked("mirror", "1.9.0"), ...packed("mirror", "1.10.0"), ...packed("mirror", "2.0.0") },
    "available 1.10.0 mirror",
  ],
  ["an implied mirror", unpacked("home/.terraform.d/plugins", "1.2.0"), "available 1.2.0 mirror"],
  [
    "an override before all else",
    { ...locked("9.0.0"), ...methods('dev_overrides { "acme/a" = "bin" }'), "bin/terraform-provider-a": "" },
    "overridden undefined dev-override",
  ],
])("selects %s", (_, files, expected) => {
  const { status, package: chosen } = find(files).selections.get(FQN);
  expect(`${status} ${chosen.version} ${chosen.origin}`).toBe(expected);
});

test.each([
  [
    "an unlocked package",
    { ...unpacked(".terraform/providers", "1.0.0"), ...unpacked("cache", "1.0.0") },
    "It is not locked",
  ],
  [
    "a lock that is ruled out",
    { ...locked("2.0.0"), ...unpacked(".terraform/providers", "2.0.0") },
    'does not meet "~> 1.0"',
  ],
  [
    "another platform",
    { ...locked("1.0.0"), ...unpacked(".terraform/providers", "1.0.0", "plan9_arm") },
    "Found: 1.0.0 for plan9_arm.",
  ],
  [
    "an older version when the newest lacks the platform",
    { ...MIRROR, ...packed("mirror", "1.0.0"), ...unpacked("mirror", "1.1.0", "plan9_arm") },
    "1.1.0, is not here",
  ],
  [
    "an excluded package",
    { ...methods('filesystem_mirror {\npath = "mirror"\nexclude = ["ACME/*"]\n}'), ...packed("mirror", "1.0.0") },
    "No registry may supply it",
  ],
  [
    "an implied mirror beside provider_installation",
    { ...methods("direct {}"), ...unpacked("terraform.d/plugins", "1.0.0") },
    "on the network",
  ],
  [
    "an override with no program",
    { ...methods('dev_overrides { "acme/a" = "bin" }'), "bin/terraform-provider-ab": "" },
    "holds no program",
  ],
])("does not select %s", (_, files, reason) => {
  expect(find(files).selections.get(FQN)).toMatchObject({ status: "missing", reason: expect.stringContaining(reason) });
});

test("lists legacy files as ignored", () => {
  const { packages } = find({
    "terraform.d/plugins/terraform-provider-a_v1.2.3_x4": "",
    "terraform.d/plugins/windows_amd64/Terraform-Provider-B.exe": "",
    ".terraform/plugins/linux_arm64/terraform-provider-c_v2.0.0-rc1_x5": "",
  });
  expect(
    Array.from(packages, ({ provider, version, protocol, layout }) => [provider.type, version, protocol, layout]),
  ).toEqual([
    ["c", "2.0.0-rc1", 5, "legacy"],
    ["a", "1.2.3", 4, "legacy"],
    ["b", "0.0.0", undefined, "legacy"],
  ]);
  expect(packages.newest()).toBeUndefined();
});

test("a set of packages can be queried", () => {
  const { packages } = find({
    ...unpacked("cache", "1.0.0"),
    ...unpacked("cache", "1.5.0", "plan9_arm"),
    ...unpacked("cache", "2.0.0", PLATFORM, "_x4"),
  });
  const queries = [
    { provider: FQN },
    { provider: `${FQN}b` },
    { constraints: Constraints.parse("< 2", "provider") },
    { protocol: 5, platform: PLATFORM },
  ];
  expect(queries.map((query) => packages.where(query).newest()?.version)).toEqual([
    "2.0.0",
    undefined,
    "1.5.0",
    "1.0.0",
  ]);
});

test("a zip has the hash of its unpacked files", async () => {
  const files = { "a.txt": "1", "a/b": "2", ".hidden": "", é: "3" };
  const zip = join(tempTree({ "p.zip": await zipOf(files) }), "p.zip");
  expect(await hashZipContent(zip)).toBe(await hashFolder(tempTree(files)));
});

describe("the commands", () => {
  test("plugins shows the choice, and starts nothing", async () => {
    const root = await demoRoot();
    const { status, stdout } = await tftree(["plugins"], root);
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining("example.com/acme/demo: installed 1.0.0 in .terraform/"),
    ]);
    const json = JSON.parse((await tftree(["plugins", "--json"], root)).stdout);
    expect(json.providers["example.com/acme/demo"]).toMatchObject({ status: "installed", package: json.packages[0] });
    expect(root.starts()).toEqual([]);
  });

  test("check finds a changed package only under --verify-plugins", async () => {
    const root = await demoRoot();
    appendFileSync(root.executable, "\n");
    expect((await tftree(["check"], root)).status).toBe(0);
    const { status, stdout } = await tftree(["check", "--verify-plugins", "--json"], root);
    expect([status, JSON.parse(stdout).diagnostics[0].code]).toEqual([1, "provider-checksum-mismatch"]);
  });
});
