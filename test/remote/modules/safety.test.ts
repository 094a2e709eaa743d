import { lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../../src/index.js";
import { tarballOf, zipOf } from "../../../src/testing/index.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { call, codes, installed, read, records, rootWith, setUp, snapshot } from "./support.js";

test.each(["../outside", "a/../../outside", "..\\outside"])("the entry %s is refused", async (name) => {
  const { registry, env, get } = await setUp();
  // The zip writer refuses such a name, so it is put in afterwards.
  const harmless = "x".repeat(name.length);
  const zip = Buffer.from((await zipOf({ [harmless]: "" })).toString("latin1").replaceAll(harmless, name), "latin1");
  const root = rootWith(
    call("a", registry.addFile("/p.tgz", tarballOf({ [name]: "" }))),
    call("b", registry.addFile("/p.zip", zip)),
  );
  expect(codes(await get(root))).toEqual(["unsafe-package", "unsafe-package"]);
  expect([snapshot(env.TFTREE_CACHE_DIR), readdirSync(root)]).toEqual([{}, ["main.tf"]]);
});

test.each([
  ["tgz", tarballOf],
  ["zip", zipOf],
])("a link in a %s is a plain file, and nothing is written through it", async (extension, pack) => {
  const { registry, get } = await setUp();
  const outside = tempTree();
  const url = async (name, files) =>
    registry.addFile(`/${name}.${extension}`, await pack({ link: { link: outside }, ...files }));
  const root = rootWith(call("a", await url("a", { "main.tf": "" })), call("b", await url("b", { "link/file": "" })));
  expect((await get(root)).modules).toMatchObject([{ address: "module.a" }]);
  expect([lstatSync(installed(root, "a/link")).isFile(), readdirSync(outside)]).toEqual([true, []]);
});

test("no subdirectory, local call or location leaves its package", async () => {
  const { registry, get } = await setUp();
  const url = registry.addFile("/p.tgz", tarballOf({ "main.tf": call("up", "../") }));
  const folder = tempTree({ "package/link": { link: "../other" }, "other/main.tf": "" });
  registry
    .addModule("acme/up/aws", "1.0.0", `${url}//..`)
    .addModule("acme/file/aws", "1.0.0", `file://${folder}/other`);
  for (const source of [`${url}//..`, "acme/up/aws", `${folder}/package//link`, url])
    expect(codes(await get(rootWith(call("m", source))))).toEqual(["unsafe-package"]);
  expect(codes(await get(rootWith(call("m", "acme/file/aws"))))).toEqual(["download-failed"]);
});

test("a call's name cannot name another folder", async () => {
  const { registry, get } = await setUp();
  const url = registry.addFile("/p.tgz", tarballOf({ "main.tf": "" }));
  const root = rootWith(call("../../escaped", url), call("..", url));
  expect((await get(root)).valid).toBe(false);
  expect(readdirSync(root)).toEqual(["main.tf"]);
});

test.each([
  [{ maxBytes: 10_000 }, { big: "0".repeat(10_001) }],
  [{ maxFiles: 2 }, { a: "", b: "", c: "" }],
  [{ maxFiles: 2 }, { "a/b/c/d": "" }],
])("%j is a cap", async (limits, files) => {
  const { registry, get } = await setUp();
  const root = rootWith(
    call("a", registry.addFile("/p.tgz", tarballOf(files))),
    call("b", registry.addFile("/p.zip", await zipOf(files))),
  );
  expect(codes(await get(root, { limits }))).toEqual(["package-too-large", "package-too-large"]);
});

test("passwords, keys and tokens are never printed or cached", async () => {
  const { registry, env } = await setUp({ token: "SECRET-token" });
  registry.addModule(
    "acme/ok/aws",
    "1.0.0",
    `${registry.addFile("/ok.tgz", tarballOf({ "main.tf": "" }))}?signature=SECRET`,
  );
  registry.addModule("acme/bad/aws", "1.0.0", `${registry.url}/missing.tgz?signature=SECRET`);
  const login = `http://user:SECRET-password@${registry.host}`;
  const sources = [
    "acme/ok/aws",
    "acme/bad/aws",
    `${login}/ok.tgz`,
    `${login}/missing.tgz`,
    `${login}/page`,
    `git::${login}/r.git`,
    `git::file://${tempTree()}?sshkey=SECRET`,
  ];
  const cwd = rootWith(...sources.map((source, index) => call(`m${index}`, source)));
  for (const args of [["get"], ["get", "--json"], ["get", "--offline"], ["modules", "--get"], ["outdated"]]) {
    const { status, stdout, stderr } = await tftree(args, {
      cwd,
      env: { ...env, TF_TOKEN_registry_terraform_io: "SECRET-token" },
    });
    expect(status).toBe(1);
    expect(stdout + stderr).not.toContain("SECRET");
  }
  expect(Object.keys(records(cwd))).toEqual(["", "m0", "m2"]);
  expect(JSON.stringify(snapshot(env.TFTREE_CACHE_DIR))).not.toContain("SECRET");
});

test("nothing that an installer did not make is deleted", async () => {
  const { registry, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": "" });
  const linked = tempTree({ "main.tf": "# linked" });
  const root = rootWith(call("linked", linked), call("remade", "acme/net/aws"));
  await get(root);
  rmSync(installed(root, "remade"), { recursive: true });
  const Modules = [records(root).linked, { Key: "vendored", Source: "acme/old/aws", Dir: "vendor" }];
  const mine = {
    ".terraform/modules/taken/notes": "1",
    ".terraform/modules/remade/notes": "2",
    "vendor/main.tf": "# 3",
  };
  const names = ["linked", "remade", "taken", "vendored"];
  writeTree(root, {
    ...mine,
    ".terraform/modules/modules.json": JSON.stringify({ Modules }),
    "main.tf": names.map((name) => call(name, "acme/net/aws")).join(""),
  });

  expect(codes(await get(root))).toEqual(["module-folder-taken", "module-folder-taken"]);
  registry.addModule("acme/net/aws", "2.0.0", { "main.tf": "# new" });
  await get(root, { upgrade: true });
  expect(snapshot(root)).toMatchObject(mine);
  expect(snapshot(linked)).toEqual({ "main.tf": "# linked" });
  expect([records(root).taken.Dir, read(root, "taken~2/main.tf")]).toEqual([".terraform/modules/taken~2", "# new"]);
});

test("a folder that another call still uses is not replaced", async () => {
  const { registry, get } = await setUp();
  for (const version of ["1.0.0", "2.0.0"]) registry.addModule("acme/net/aws", version, release(version));
  const root = rootWith(call("a", "acme/net/aws", "1.0.0"));
  await get(root);
  writeTree(root, {
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: ["a", "b"].map((Key) => ({ ...records(root).a, Key })),
    }),
    "main.tf": call("a", "acme/net/aws", "2.0.0") + call("b", "acme/net/aws", "1.0.0"),
  });
  await get(root);
  expect(records(root)).toMatchObject({ a: { Version: "2.0.0" }, b: { Version: "1.0.0" } });
  expectSound(root);
});

/** Loaded before the command. It lets the Nth write to the disk kill the process, or fail as on a full disk. */
const FAULT = `
const fs = require("node:fs");
const [kind, at] = process.env.FAULT.split(":");
let count = 0;
const writes = kind === "kill" ? ["renameSync", "copyFileSync"] : ["writeFileSync", "copyFileSync"];
for (const name of writes) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++count < Number(at)) return real(...args);
    if (kind === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: "write" });
  };
}
require("node:module").syncBuiltinESMExports();
`;

function release(version) {
  return { "main.tf": `# ${version}`, "other.tf": `# ${version}` };
}

/** Each record names a whole package of its version. */
function expectSound(root) {
  for (const { Version, Dir } of Object.values(records(root)))
    if (Version) expect(snapshot(join(root, Dir))).toEqual(release(Version));
}

test.each(["kill", "full"])(
  "a fault (%s) at any write leaves the manifest and the cache usable",
  { timeout: 180_000 },
  async (kind) => {
    const { registry, env, get } = await setUp();
    for (const version of ["1.0.0", "2.0.0"]) registry.addModule("acme/net/aws", version, release(version));
    const preload = join(tempTree({ "fault.cjs": FAULT }), "fault.cjs");
    for (let at = 1; ; at++) {
      const root = rootWith(call("net", "acme/net/aws", "1.0.0"));
      await get(root);
      writeTree(root, { "main.tf": call("net", "acme/net/aws", "2.0.0") });
      const cache = { TFTREE_CACHE_DIR: tempTree() };
      const { status, stderr } = await tftree(["get", root], {
        env: { ...env, ...cache, FAULT: `${kind}:${at}`, NODE_OPTIONS: `--require ${preload}` },
      });
      if (status === 0) return expect(at).toBeGreaterThan(8);
      expectSound(root);
      if (kind === "full")
        expect([records(root).net.Version, stderr]).toEqual([
          "1.0.0",
          expect.stringMatching(/\[install-failed\][^\0]*no space left/),
        ]);
      expect(codes(await get(root, { env: cache }))).toEqual([]);
      expect(records(root).net).toMatchObject({ Version: "2.0.0", Dir: ".terraform/modules/net" });
      expectSound(root);
    }
  },
);

test("runs at once agree", async () => {
  const { registry, env } = await setUp({ latency: 100 });
  const names = ["a", "b", "c", "d", "e"];
  for (const [index, name] of names.entries())
    registry.addModule(`acme/${name}/aws`, `1.${index}.0`, release(`1.${index}.0`));
  const cwd = rootWith(...names.map((name) => call(name, `acme/${name}/aws`)));
  const runs = await Promise.all([[], [], ["--upgrade"], []].map((args) => tftree(["get", ...args], { cwd, env })));
  expect(runs).toMatchObject(Array(4).fill({ status: 0, stderr: "" }));
  expectSound(cwd);
  expect(loadConfig(cwd, { env }).complete).toBe(true);
  expect(readdirSync(installed(cwd)).sort()).toEqual([".tftree.json", ...names, "modules.json"]);
});
