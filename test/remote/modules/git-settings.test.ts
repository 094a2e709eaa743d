import { chmodSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { installModules } from "../../../src/remote/install.js";
import { tempTree, writeTree } from "../../support/folders.js";
import { call, codes, gitRepository, read, rootWith, setUp } from "./support.js";

function repositoryWith(text) {
  const repository = gitRepository();
  repository.commit({ "main.tf": text });
  repository.git("tag", "v1.0.0");
  return repository;
}

const rewrite = ({ folder }) => `[url "file://${folder}"]\ninsteadOf = https://git.test/net\n`;

test("includeIf applies by the folder of each root, also inside an included file", async () => {
  const { env } = await setUp();
  const main = call("net", "git::https://git.test/net?ref=v1.0.0");
  writeTree(env.HOME, {
    ".gitconfig": '[includeIf "gitdir:~/work (1)/"]\npath = work.inc\n[includeIf "gitdir/i:OWN/"]\npath = ~/own.inc\n',
    "work.inc": '[includeIf "gitdir:./*/a/"]\npath = inner.inc\n',
    "inner.inc": rewrite(repositoryWith("# work")),
    "own.inc": rewrite(repositoryWith("# own")),
    "work (1)/a/main.tf": main,
    "own/main.tf": main,
    "other/main.tf": main,
  });
  const [work, own, other] = ["work (1)/a", "own", "other"].map((name) => join(env.HOME, name));
  const results = await installModules([work, own, other], { env: { ...env, GIT_ALLOW_PROTOCOL: "file" } });
  expect(results.map(codes)).toEqual([[], [], ["download-failed"]]);
  expect([read(work, "net/main.tf"), read(own, "net/main.tf")]).toEqual(["# work", "# own"]);
});

test("a name of both a branch and a tag means the branch with depth, and the tag without", async () => {
  const { get } = await setUp();
  const { source, git, commit } = repositoryWith("# tag");
  commit({ "main.tf": "# branch" });
  git("branch", "v1.0.0");
  const blocks = [call("deep", `${source}?ref=v1.0.0`), call("shallow", `${source}?ref=v1.0.0&depth=1`)];
  for (const offline of [false, true]) {
    const root = rootWith(...blocks);
    await get(root, { offline });
    expect([read(root, "deep/main.tf"), read(root, "shallow/main.tf")]).toEqual(["# tag", "# branch"]);
  }
});

test("a submodule's own submodules are relative to its remote", async () => {
  const { env, get } = await setUp();
  const [inner, middle, outer] = [repositoryWith("# inner"), gitRepository(), gitRepository()];
  // The middle one lies a level deeper, so that the same path would mean something else from the outer one.
  middle.git("submodule", "add", `../${basename(inner.folder)}`, "inner");
  middle.git("config", "--file", ".gitmodules", "submodule.inner.url", "../inner.git");
  middle.commit({});
  outer.git("clone", "--bare", inner.folder, join(env.HOME, "group/inner.git"));
  outer.git("clone", "--bare", middle.folder, join(env.HOME, "group/middle.git"));
  outer.git("submodule", "add", `../${basename(env.HOME)}/group/middle.git`, "middle");
  outer.commit({ "main.tf": "" });
  writeTree(env.HOME, { ".gitconfig": '[protocol "file"]\nallow = always\n' });
  const root = rootWith(call("m", outer.source));
  expect([codes(await get(root)), read(root, "m/middle/inner/main.tf")]).toEqual([[], "# inner"]);
});

test.each(["codecommit::eu-west-1://net", "codecommit://profile@net"])("%s goes to its helper", async (address) => {
  const { env, get } = await setUp();
  const { folder } = repositoryWith("# net");
  const script = `#!/bin/sh\nread _; printf 'connect\\n\\n'; read _; echo; exec git upload-pack "${folder}"\n`;
  const bin = tempTree({ "git-remote-codecommit": script });
  chmodSync(join(bin, "git-remote-codecommit"), 0o755);
  const root = rootWith(call("m", `git::${address}?ref=v1.0.0`));
  expect((await get(root, { env: { PATH: `${bin}:${env.PATH}` } })).diagnostics).toEqual([]);
  expect(read(root, "m/main.tf")).toBe("# net");
});
