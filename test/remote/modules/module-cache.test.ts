import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Loader, MemoryFileSystem } from "../../../src/index.js";
import { installModules, ModuleCache } from "../../../src/remote/install.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { tftree } from "../../support/programs.js";
import { call, codes, gitRepository, needs, rootWith, setUp } from "./support.js";

function open(env, options = {}) {
  const cache = new ModuleCache({ env, retryCount: 0 });
  onTestFinished(() => cache.close());
  return { cache, loader: new Loader({ env, remoteModules: cache, ...options }) };
}

function fetched(env, root, options?) {
  const { cache, loader } = open(env);
  return cache.load(loader, root, options);
}

const versionsOf = ({ config }) => [...config].slice(1).map(({ key, version }) => `${key} ${version}`);
const textOf = ({ config }, name) => config.children.get(name).module.files[0].body.source.text;

test("reads whole trees, writes nothing into them, and parses a package once for all calls", async () => {
  const { registry, env } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", {
    "main.tf": call("in", "./in"),
    "in/main.tf": call("tag", "acme/tag/aws"),
  });
  registry.addModule("acme/tag/aws", "2.0.0", { "main.tf": "" });
  const folders = [rootWith(call("a", "acme/net/aws")), rootWith(call("b", "acme/net/aws"))];
  const { cache, loader } = open(env);
  expect(loader.loadConfig(folders[0]).complete).toBe(false);
  const [first, second] = await Promise.all(folders.map((folder) => cache.load(loader, folder)));
  expect([codes(first), versionsOf(first)]).toEqual([[], ["a 1.0.0", "a.in undefined", "a.in.tag 2.0.0"]]);
  expect(first.config.children.get("a").module).toBe(second.config.children.get("b").module);
  expect(versionsOf(loader.loadConfig(folders[0]))).toEqual(versionsOf(first));
  expect([registry.requests.length, readdirSync(folders[0])]).toEqual([6, ["main.tf"]]);
});

test("needs no server for exact pins in a warm cache, but looks again at a tag that is made to move", async () => {
  const { registry, env } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": "" });
  const { folder, source, git, commit } = gitRepository();
  const id = commit({ "main.tf": "# first" });
  git("tag", "v1.0.0");
  git("tag", "v1");
  const refs = ["v1.0.0", id, id.slice(0, 8)].map((ref, index) => call(`g${index}`, `${source}?ref=${ref}`));
  const [pinned, moving] = [
    rootWith(call("net", "acme/net/aws", "1.0.0"), ...refs),
    rootWith(call("m", `${source}?ref=v1`)),
  ];
  await Promise.all([fetched(env, pinned), fetched(env, moving)]);
  commit({ "main.tf": "# second" });
  git("tag", "--force", "v1");
  expect(textOf(await fetched(env, moving), "m")).toBe("# second");

  registry.requests.length = 0;
  rmSync(join(folder, ".git"), { recursive: true });
  expect([codes(await fetched(env, pinned)), registry.requests]).toEqual([[], []]);
  expect(codes(await fetched(env, moving))).toEqual(["download-failed"]);
});

test("keeps what is installed and fits, as init does, unless it is to upgrade", async () => {
  const { registry, env, get } = await setUp();
  const net = { "main.tf": call("tag", "acme/tag/aws") };
  registry.addModule("acme/net/aws", "1.0.0", net).addModule("acme/tag/aws", "1.0.0", { "main.tf": "" });
  const root = rootWith(call("net", "acme/net/aws"));
  await get(root);
  registry.addModule("acme/net/aws", "2.0.0", net).addModule("acme/tag/aws", "2.0.0", { "main.tf": "" });
  expect(versionsOf(await fetched(env, root))).toEqual(["net 1.0.0", "net.tag 1.0.0"]);
  expect(versionsOf(await fetched(env, root, { upgrade: true }))).toEqual(["net 2.0.0", "net.tag 2.0.0"]);
  writeTree(root, { "main.tf": call("net", "acme/net/aws", "2.0.0") });
  expect(versionsOf(await fetched(env, root))).toEqual(["net 2.0.0", "net.tag 2.0.0"]);
});

test("loaders that share it each get their own tree", async () => {
  const { registry, env, get } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": "" });
  const root = rootWith(call("net", "acme/net/aws"));
  await get(root);
  registry.addModule("acme/net/aws", "2.0.0", { "main.tf": "" });
  const { cache, loader } = open(env);
  const fileSystem = new MemoryFileSystem({ [join(root, "main.tf")]: call("net", "acme/net/aws") });
  const loaders = [loader, loader.with({ fileSystem })];
  for (const each of [...loaders, loader]) await cache.load(each, root);
  expect(loaders.map((each) => versionsOf(each.loadConfig(root)))).toEqual([["net 1.0.0"], ["net 2.0.0"]]);
});

test("a Terragrunt unit's remote source is fetched, and is found again once it is installed", async () => {
  const { registry, env, get } = await setUp();
  const files = { "app/main.tf": call("lib", "../lib"), "lib/main.tf": call("tag", "acme/tag/aws") };
  registry.addModule("acme/net/aws", "1.0.0", files).addModule("acme/tag/aws", "2.0.0", { "main.tf": "" });
  const source = "tfr://registry.test/acme/net/aws//app?version=1.0.0";
  const unit = tempTree({ "terragrunt.hcl": `terraform { source = "${source}" }` });
  const tree = ["lib undefined", "lib.tag 2.0.0"];
  expect([versionsOf(await fetched(env, unit)), readdirSync(unit)]).toEqual([tree, ["terragrunt.hcl"]]);
  expect(codes(await get(unit))).toEqual([]);
  expect(versionsOf(new Loader({ env }).loadConfig(unit))).toEqual(tree);
});

test("serves a root in memory, also with the files that a package reads, where installing is refused", async () => {
  const { registry, env } = await setUp();
  const computed = 'module "in" { source = "./${file("${path.module}/name.txt")}" }';
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": computed, "name.txt": "in", "in/main.tf": "" });
  const folder = tempTree();
  const fileSystem = new MemoryFileSystem({ [join(folder, "main.tf")]: call("net", "acme/net/aws") });
  const { cache, loader } = open(env, { fileSystem, engine: "opentofu" });
  const root = await cache.load(loader, folder);
  expect([codes(root), versionsOf(root)]).toEqual([[], ["net 1.0.0", "net.in undefined"]]);
  expect(codes((await installModules([folder], { loader }))[0])).toEqual(["install-failed"]);
  expect(readdirSync(folder)).toEqual([]);
});

test("a failed download and a call that leaves its package are errors in the tree", async () => {
  const { registry, env } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": call("out", "../") });
  const root = await fetched(env, rootWith(call("gone", "acme/gone/aws"), call("net", "acme/net/aws")));
  expect([codes(root).sort(), root.complete]).toEqual([["not-in-registry", "unsafe-package"], false]);
});

test("lists a Git source's tags with their commits, and its branches", async () => {
  const { env } = await setUp();
  const { source, git, commit } = gitRepository();
  const id = commit({ "main.tf": "" });
  git("tag", "--annotate", "--message=x", "v1.0.0");
  const { cache, loader } = open(env);
  const root = loader.loadConfig(rootWith(call("m", source)));
  expect(await cache.refs(root.config.children.get("m").source, root)).toEqual({
    tags: [{ name: "v1.0.0", commit: id }],
    branches: [{ name: "main", commit: id }],
  });
});

test("--fetch gives the whole answer and writes nothing", async () => {
  const { registry, env } = await setUp();
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": needs({ aws: "< 6.0" }) });
  const cwd = rootWith(call("net", "acme/net/aws"));
  const { status, stdout } = await tftree(["providers", "--fetch"], { cwd, env });
  expect([status, stdout, readdirSync(cwd)]).toEqual([0, expect.stringContaining("< 6.0"), ["main.tf"]]);
});
