import { existsSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Loader, loadConfig } from "../../../src/index.js";
import { fetchModule, installModules } from "../../../src/remote/install.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { call, codes, installed, needs, read, records, rootWith, setUp, snapshot } from "./support.js";

function publish(registry, name, versions, text = "") {
  for (const version of versions)
    registry.addModule(`acme/${name}/aws`, version, { "main.tf": text, VERSION: version });
}

test("records every call: remote, local, nested and of test runs", async () => {
  const { registry, env, get } = await setUp();
  publish(registry, "leaf", ["1.0.0"]);
  registry.addModule("acme/net/aws", "1.0.0", {
    "modules/a/main.tf": call("b", "../b"),
    "modules/b/main.tf": call("leaf", "acme/leaf/aws"),
  });
  const root = tempTree({
    "main.tf": call("own", "./own"),
    "own/main.tf": call("net", "acme/net/aws//modules/a"),
    "tests/a.tftest.hcl": 'run "one" {\n  module {\n    source = "acme/leaf/aws"\n  }\n}\n',
  });
  expect(await get(root)).toMatchObject({ valid: true, complete: true, diagnostics: [] });
  const leaf = { Source: "registry.terraform.io/acme/leaf/aws", Version: "1.0.0" };
  expect(Object.values(records(root))).toEqual([
    { Key: "", Source: "", Dir: "." },
    { Key: "own", Source: "./own", Dir: "own" },
    {
      Key: "own.net",
      Source: "registry.terraform.io/acme/net/aws//modules/a",
      Version: "1.0.0",
      Dir: ".terraform/modules/own.net/modules/a",
    },
    { Key: "own.net.b", Source: "../b", Dir: ".terraform/modules/own.net/modules/b" },
    { Key: "own.net.b.leaf", ...leaf, Dir: ".terraform/modules/own.net.b.leaf" },
    { Key: "test.tests.a.one", ...leaf, Dir: ".terraform/modules/test.tests.a.one" },
  ]);
  expect(loadConfig(root, { env })).toMatchObject({ complete: true, diagnostics: [] });
});

test.each([
  [undefined, "2.0.0"],
  ["~> 1.0", "1.10.0"],
  ["< 1.10", "1.2.0"],
  ["3.0.0-rc1", "3.0.0-rc1"],
])("the constraint %s selects %s", async (constraint, version) => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.10.0", "junk", "v1.2.0", "3.0.0-rc1", "2.0.0"]);
  const root = rootWith(call("net", "acme/net/aws", constraint));
  await get(root);
  expect(records(root).net.Version).toBe(version);
});

test("keeps what fits with no request, and moves on with upgrade", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const root = rootWith(call("net", "acme/net/aws", "~> 1.0"));
  await get(root);
  publish(registry, "net", ["1.1.0"]);
  registry.requests.length = 0;
  expect((await get(root)).modules).toMatchObject([{ status: "kept", version: "1.0.0" }]);
  expect(registry.requests).toEqual([]);
  expect((await get(root, { upgrade: true })).modules).toMatchObject([{ status: "downloaded", version: "1.1.0" }]);
  expect(read(root, "net/VERSION")).toBe("1.1.0");
  expect(readdirSync(installed(root)).sort()).toEqual([".tftree.json", "modules.json", "net"]);
});

test.each([
  ["version", call("top", "acme/top/aws", "1.0.0"), call("top", "acme/top/aws", "2.0.0")],
  ["local source", call("top", "./a"), call("top", "./b")],
])("a parent's new %s resolves all below it again", async (_, before, after) => {
  const { registry, get } = await setUp();
  const child = call("leaf", "acme/leaf/aws");
  const children = child + call("gone", "acme/leaf/aws");
  publish(registry, "leaf", ["1.0.0"]);
  publish(registry, "top", ["1.0.0"], children);
  publish(registry, "top", ["2.0.0"], child);
  const root = tempTree({ "main.tf": before, "a/main.tf": children, "b/main.tf": child });
  await get(root);
  publish(registry, "leaf", ["1.1.0"]);
  await get(writeTree(root, { "main.tf": after }));
  expect(Object.keys(records(root))).toEqual(["", "top", "top.leaf"]);
  expect(read(root, "top.leaf/VERSION")).toBe("1.1.0");
});

test("fetches a package once for all calls and roots, and gives each call its own copy", async () => {
  const { registry, env } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const roots = [1, 2, 3].map(() => rootWith(call("a", "acme/net/aws"), call("b", "acme/net/aws", ">= 1.0")));
  await installModules(roots, { env });
  expect(registry.requests).toHaveLength(3);
  writeFileSync(installed(roots[0], "a/VERSION"), "other");
  const later = rootWith(call("a", "acme/net/aws", "1.0.0"));
  await installModules([later], { env });
  expect([read(roots[0], "b/VERSION"), read(roots[1], "a/VERSION"), read(later, "a/VERSION")]).toEqual(
    Array(3).fill("1.0.0"),
  );
  expect(registry.requests).toHaveLength(3);
});

test("downloads side by side", async () => {
  const { registry, get } = await setUp();
  const names = ["a", "b", "c", "d"];
  for (const name of names) publish(registry, name, ["1.0.0"]);
  const waiting = [];
  // No archive is served until all have been asked for.
  registry.intercept = ({ path }) =>
    path.startsWith("/archives/")
      ? new Promise((resolve) => {
          if (waiting.push(resolve) === names.length) for (const release of waiting) release();
        })
      : undefined;
  const root = rootWith(...names.map((name) => call(name, `acme/${name}/aws`)));
  expect((await get(root, { timeoutSeconds: 20 })).diagnostics).toEqual([]);
});

test("offline uses the cache alone", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0", "2.0.0"]);
  await get(rootWith(call("net", "acme/net/aws", "1.0.0")));
  registry.requests.length = 0;
  const root = rootWith(
    call("a", "acme/net/aws"),
    call("b", "acme/net/aws", "2.0.0"),
    call("c", `${registry.url}/p.zip`),
  );
  const result = await get(root, { offline: true });
  expect(result.modules).toMatchObject([{ address: "module.a", version: "1.0.0", status: "cached" }]);
  expect(codes(result)).toEqual(["not-in-cache", "not-in-cache"]);
  expect(registry.requests).toEqual([]);
});

test.each([rmSync, (path) => truncateSync(path, 1)])("fetches again what the cache has lost", async (damage) => {
  const { registry, env, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  await get(rootWith(call("net", "acme/net/aws")));
  const path = Object.keys(snapshot(env.TFTREE_CACHE_DIR)).find((name) => name.endsWith("VERSION"));
  expect(path).toMatch(/^v1\//);
  damage(join(env.TFTREE_CACHE_DIR, path));
  const root = rootWith(call("net", "acme/net/aws"));
  expect(codes(await get(root))).toEqual([]);
  expect(read(root, "net/VERSION")).toBe("1.0.0");
});

test("works where the cache cannot be made", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const root = rootWith(call("net", "acme/net/aws"));
  await get(root, { cacheDirectory: join(root, "main.tf/cache") });
  expect(read(root, "net/VERSION")).toBe("1.0.0");
});

test("repairs a missing folder and a damaged manifest", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const root = rootWith(call("net", "acme/net/aws"));
  await get(root);
  const before = read(root, "modules.json");
  for (const damage of [
    () => rmSync(installed(root, "net"), { recursive: true }),
    () => writeFileSync(installed(root, "modules.json"), "{"),
  ]) {
    damage();
    expect(codes(await get(root))).toEqual([]);
    expect([read(root, "modules.json"), read(root, "net/VERSION")]).toEqual([before, "1.0.0"]);
  }
});

test("one failure does not lose the rest, and points at the installed file", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0"], call("inner", "acme/missing/aws"));
  const root = rootWith(call("net", "acme/net/aws"), call("old", "acme/net/aws", "< 1.0"));
  const result = await get(root);
  expect(result).toMatchObject({ valid: false, complete: false, modules: [{ address: "module.net" }] });
  expect(result.diagnostics.map(({ code, range }) => [code, range.source.filename])).toEqual([
    ["not-in-registry", installed(root, "net/main.tf")],
    ["no-matching-module-version", join(root, "main.tf")],
  ]);
});

test("a module that calls itself ends in an error", async () => {
  const { registry, get } = await setUp();
  publish(registry, "net", ["1.0.0"], call("again", "acme/net/aws"));
  expect(codes(await get(rootWith(call("net", "acme/net/aws"))))).toEqual(["module-cycle"]);
});

test("honours TF_DATA_DIR, but not one folder for two roots", async () => {
  const { registry, env, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const [a, b] = [1, 2].map(() => rootWith(call("net", "acme/net/aws")));
  await get(a, { env: { TF_DATA_DIR: "data" } });
  expect(snapshot(a)["data/modules/modules.json"]).toContain('"Dir":"data/modules/net"');
  const shared = tempTree();
  const results = await installModules([a, b], { env: { ...env, TF_DATA_DIR: shared } });
  expect(results.map(codes)).toEqual([[], ["install-failed"]]);
  expect(snapshot(shared)["modules/modules.json"]).toContain(`"Dir":"${shared}/modules/net"`);
});

test("a root with no calls is left alone", async () => {
  const { env, get } = await setUp();
  const root = rootWith("");
  await get(root);
  expect([readdirSync(root), existsSync(env.TFTREE_CACHE_DIR)]).toEqual([["main.tf"], false]);
});

test("brings a loader up to date, and reports progress", async () => {
  const { registry, env, get } = await setUp();
  publish(registry, "net", ["1.0.0"]);
  const root = rootWith(call("net", "acme/net/aws"));
  const loader = new Loader({ env });
  expect(loader.loadConfig(root).complete).toBe(false);
  const events = [];
  await get(root, { loader, onProgress: (module) => events.push(module) });
  expect(loader.loadConfig(root).complete).toBe(true);
  const module = { address: "module.net", source: "acme/net/aws", host: "registry.terraform.io", version: "1.0.0" };
  expect(events).toEqual(["fetching", "downloaded"].map((status) => ({ ...module, status })));
});

test("fetchModule fills a folder that is new or empty, and no other", async () => {
  const { registry, env } = await setUp();
  for (const version of ["1.0.0", "2.0.0"])
    registry.addModule("acme/net/aws", version, { "sub/main.tf": `# ${version}` });
  const folder = tempTree();
  const fetched = await fetchModule("acme/net/aws//sub", folder, { env, version: "~> 1.0" });
  expect(fetched).toMatchObject({ directory: join(folder, "sub"), version: "1.0.0" });
  await expect(fetchModule("acme/net/aws", folder, { env })).rejects.toThrow("is not empty");
  expect(snapshot(folder)).toEqual({ "sub/main.tf": "# 1.0.0" });
});

test("other commands use the network only with --get", async () => {
  const { registry, env } = await setUp();
  publish(registry, "net", ["1.0.0"], needs({ aws: "~> 5.0" }));
  const cwd = rootWith(call("net", "acme/net/aws"));
  const without = await tftree(["providers"], { cwd, env });
  expect(without).toMatchObject({ status: 3, stderr: expect.stringContaining('"tftree get"') });
  expect(registry.requests).toEqual([]);
  expect(await tftree(["providers", "--get"], { cwd, env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("~> 5.0"),
  });
  expect(await tftree(["get"], { cwd, env })).toEqual({
    status: 0,
    stdout: "kept  module.net  acme/net/aws 1.0.0  (registry.terraform.io)\n",
    stderr: "",
  });
  const { stdout } = await tftree(["get", "--json"], { cwd, env });
  expect(JSON.parse(stdout)).toMatchObject({ root: ".", modules: [{ directory: ".terraform/modules/net" }] });
});

test("packages in a cache inside the repository are not taken for roots", async () => {
  const { registry, env } = await setUp();
  publish(registry, "net", ["1.0.0"], 'provider "aws" {}\n');
  const cwd = tempTree({ "prod/main.tf": call("net", "acme/net/aws") });
  const where = { cwd, env: { ...env, TFTREE_CACHE_DIR: join(cwd, "cache") } };
  expect((await tftree(["get", "-r"], where)).status).toBe(0);
  expect((await tftree(["roots"], where)).stdout).toBe("prod\n");
});

test("a run that fails and installs nothing leaves no folder behind", async () => {
  const { registry, get } = await setUp();
  const files = { "main.tf": call("net", "acme/net/aws") + call("own", "./own"), "own/main.tf": "" };
  const root = tempTree(files);
  expect([codes(await get(root)), readdirSync(root)]).toEqual([["not-in-registry"], ["main.tf", "own"]]);
  publish(registry, "net", ["1.0.0"]);
  expect([codes(await get(root)), Object.keys(records(root))]).toEqual([[], ["", "net", "own"]]);
});
