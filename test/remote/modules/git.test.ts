import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempTree, writeTree } from "../../support/folders.js";
import { call, codes, gitRepository, installed, read, rootWith, setUp, snapshot } from "./support.js";

function history() {
  const repository = gitRepository();
  const first = repository.commit({ "main.tf": "# first" });
  repository.git("tag", "--annotate", "--message=one", "v1");
  repository.git("checkout", "-b", "feature/x");
  repository.commit({ "main.tf": "# feature" });
  repository.git("checkout", "main");
  repository.commit({ "main.tf": "# head" });
  return { ...repository, first };
}

test("ref takes a branch, a tag or a commit", async () => {
  const { get } = await setUp();
  const { source, first } = history();
  const cases = [
    ["", "# head"],
    ["?ref=v1", "# first"],
    ["?ref=tags/v1&depth=1", "# first"],
    ["?ref=feature/x", "# feature"],
    ["?ref=origin/feature/x", "# feature"],
    [`?ref=${first}`, "# first"],
    [`?ref=${first.slice(0, 8)}`, "# first"],
  ];
  const root = rootWith(...cases.map(([query], index) => call(`m${index}`, source + query)));
  expect(codes(await get(root))).toEqual([]);
  expect(cases.map(([query], index) => [query, read(root, `m${index}/main.tf`)])).toEqual(cases);
  expect(readdirSync(installed(root, "m0"))).toEqual(["main.tf"]);
  expect((await get(rootWith(call("m", `${source}?ref=v9`)))).diagnostics[0].detail).toContain(
    'no branch, tag or commit "v9"',
  );
});

test("a branch or a tag that has moved is fetched anew", async () => {
  const { get } = await setUp();
  const { source, commit, git } = history();
  const root = rootWith(call("a", `${source}?ref=main`), call("b", `${source}?ref=v1`));
  await get(root);
  commit({ "main.tf": "# moved" });
  git("tag", "--force", "v1");
  await get(root, { upgrade: true });
  expect([read(root, "a/main.tf"), read(root, "b/main.tf")]).toEqual(["# moved", "# moved"]);
});

test("shorthands go through the user's git configuration; offline has commits and tags", async () => {
  const { env, get } = await setUp();
  const { folder, first } = history();
  const rewrite = ["github.com", "bitbucket.org"].map(
    (host) => `insteadOf = https://${host}.invalid/\ninsteadOf = https://${host}/acme/net.git\n`,
  );
  writeTree(env.HOME, { ".gitconfig": `[url "file://${folder}"]\n${rewrite.join("")}` });
  const blocks = [
    call("a", "github.com/acme/net?ref=v1"),
    call("b", `bitbucket.org/acme/net?ref=${first}`),
    call("c", "github.com/acme/net?ref=main"),
  ];
  // No other protocol is allowed, so nothing can reach the real hosts.
  const only = { env: { GIT_ALLOW_PROTOCOL: "file" } };
  expect((await get(rootWith(...blocks), only)).modules.map(({ host }) => host)).toEqual([
    "github.com",
    "bitbucket.org",
    "github.com",
  ]);
  rmSync(join(folder, ".git"), { recursive: true });
  const offline = await get(rootWith(...blocks), { ...only, offline: true });
  expect([offline.modules.map(({ status }) => status), codes(offline)]).toEqual([
    ["cached", "cached"],
    ["not-in-cache"],
  ]);
});

test("fetches over HTTPS for a registry, also from a server with no shallow fetch", async () => {
  const { registry, env, get } = await setUp({ tls: true });
  const { folder, git } = history();
  git("update-server-info");
  for (const [path, text] of Object.entries(snapshot(join(folder, ".git"))))
    registry.addFile(`/net.git/${path}`, Buffer.from(text, "latin1"));
  registry.addModule("acme/net/aws", "1.0.0", `git::https://user:hunter2@${registry.host}/net.git?ref=v1`);
  const root = rootWith(call("m", "acme/net/aws"));
  expect((await get(root, { env: { GIT_SSL_CAINFO: env.SSL_CERT_FILE } })).diagnostics).toEqual([]);
  expect(read(root, "m/main.tf")).toBe("# first");
  expect(JSON.stringify(snapshot(env.TFTREE_CACHE_DIR))).not.toContain("hunter2");
});

test("fetches over SSH with sshkey, which is then gone", async () => {
  const { get } = await setUp();
  const { folder } = history();
  // Stands in for ssh: it notes its key, and runs the command here.
  const script = '#!/bin/sh\necho "$2" > "$0.path"; cat "$2" > "$0.key"\nfor last; do :; done\nexec sh -c "$last"\n';
  const ssh = join(tempTree({ ssh: script }), "ssh");
  chmodSync(ssh, 0o755);
  const root = rootWith(call("m", `git::ssh://git@git.test${folder}?ref=v1&sshkey=${btoa("private key")}`));
  expect((await get(root, { env: { GIT_SSH_COMMAND: ssh } })).diagnostics).toEqual([]);
  expect([read(root, "m/main.tf"), readFileSync(`${ssh}.key`, "utf8")]).toEqual(["# first", "private key"]);
  expect(existsSync(readFileSync(`${ssh}.path`, "utf8").trim())).toBe(false);
});

test("fetches submodules, and keeps links", async () => {
  const { env, get } = await setUp();
  const [inner, outer] = [history(), gitRepository()];
  outer.git("submodule", "add", `../${inner.folder.split("/").pop()}`, "inner");
  outer.commit({ "main.tf": { link: "inner/main.tf" } });
  writeTree(env.HOME, { ".gitconfig": '[protocol "file"]\nallow = always\n' });
  const root = rootWith(call("m", outer.source));
  expect((await get(root)).diagnostics).toEqual([]);
  expect([read(root, "m/main.tf"), readlinkSync(installed(root, "m/main.tf"))]).toEqual(["# head", "inner/main.tf"]);
  expect(readdirSync(installed(root, "m/inner"))).toEqual(["main.tf"]);
});

test("inside a Git hook it leaves the user's repository alone", async () => {
  const { get } = await setUp();
  const own = history();
  const before = snapshot(own.folder);
  const env = {
    GIT_DIR: join(own.folder, ".git"),
    GIT_INDEX_FILE: join(own.folder, ".git/index"),
    GIT_WORK_TREE: own.folder,
  };
  expect(codes(await get(rootWith(call("m", `${history().source}?ref=v1`)), { env }))).toEqual([]);
  expect(snapshot(own.folder)).toEqual(before);
});

test("says so when git is missing", async () => {
  const { get } = await setUp();
  const result = await get(rootWith(call("m", history().source)), { env: { PATH: tempTree() } });
  expect(result.diagnostics[0].detail).toContain("git is not installed");
});

test.each([
  "git::file:///repository?ref=--upload-pack=touch",
  "git::file:///repository?ref=main:refs/heads/x",
  "git::file:///repository?ref=main%0Aother",
  "git::ssh://-oProxyCommand=touch/repository",
  "git::ssh://%2doProxyCommand=touch@git.test/repository",
  "git::ssh://git@-oProxyCommand=touch/repository",
  "git::ext::sh -c touch",
  "git::helper://git.test/repository",
])("%s never reaches git", async (source) => {
  const { get } = await setUp();
  const bin = tempTree({ git: '#!/bin/sh\n: > "$0.ran"\n' });
  chmodSync(join(bin, "git"), 0o755);
  const result = await get(rootWith(call("m", source)), { env: { PATH: bin } });
  expect(codes(result)).toEqual([expect.stringMatching(/unsupported-source|invalid-module-source/)]);
  expect(readdirSync(bin)).toEqual(["git"]);
});

test.each([
  [{ out: { link: "../other" } }],
  [{ out: { link: "/" } }],
  [{ out: { link: "out" } }],
  [{ "a/up": { link: ".." }, out: { link: "a/up/.." } }],
  [{ out: { link: "../files/main.tf" } }],
])("a link that leaves its package is dropped, with a warning: %j", async (links) => {
  const { get } = await setUp();
  const { source, commit } = gitRepository();
  commit({ "main.tf": "", ...links });
  const root = rootWith(call("m", source));
  for (const folder of [root, rootWith(call("m", source))]) {
    expect(codes(await get(folder))).toEqual(["package-link-dropped"]);
    expect(readdirSync(installed(folder, "m")).filter((name) => name !== "a")).toEqual(["main.tf"]);
  }
});

test("a commit is held to the limits", async () => {
  const { get } = await setUp();
  expect(codes(await get(rootWith(call("m", history().source)), { limits: { maxBytes: 3 } }))).toEqual([
    "package-too-large",
  ]);
});
