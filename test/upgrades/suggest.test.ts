import { expect, test } from "vitest";
import { findOutdated, suggestUpgrades } from "../../src/remote/install.js";
import { tarballOf } from "../../src/testing/index.js";
import { call, codes, needs, rootWith, setUp, snapshot } from "../remote/modules/support.js";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const OLD = needs({ aws: "< 6.0" });
const NEW = needs({ aws: ">= 5.0" });

/** `modules` has the text of each release, by name and version. */
async function catalogue(modules) {
  const { registry, env, get } = await setUp();
  for (const version of ["5.0.0", "5.9.0", "6.0.0", "7.0.0-beta"]) registry.addProvider("hashicorp/aws", version);
  const publish = (more) => {
    for (const [name, releases] of Object.entries(more))
      for (const [version, text] of Object.entries(releases))
        registry.addModule(`acme/${name}/aws`, version, { "main.tf": text });
  };
  publish(modules);
  const suggest = async (root, version = "6.0.0") =>
    (await suggestUpgrades([root], "aws", version, { env, retryCount: 0 }))[0];
  return { registry, env, get, publish, suggest };
}

test("outdated gives what init -upgrade would choose once modules have moved on", async () => {
  const { env, get, publish } = await catalogue({ net: { "1.0.0": needs({ aws: "5.0.0" }) } });
  const cwd = tempTree({
    "main.tf": call("net", "acme/net/aws", "~> 1.0") + needs({ aws: "~> 5.0" }),
    ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/aws" {\n  version = "5.0.0"\n}\n',
  });
  await get(cwd);
  publish({ net: { "1.1.0": OLD, "2.0.0": NEW } });
  const before = snapshot(cwd);
  expect(await tftree(["outdated"], { cwd, env })).toEqual({
    status: 0,
    stderr: "",
    stdout: `Provider       Locked  Allowed  Latest  Held back by
hashicorp/aws  5.0.0   5.9.0    6.0.0   ~> 5.0 (main.tf:7:23)
                                        < 6.0 (module.net)

Module      Installed  Allowed  Latest  Held back by
module.net  1.0.0      1.1.0    2.0.0   ~> 1.0 (main.tf:3:13)
`,
  });
  expect(JSON.parse((await tftree(["outdated", "--json"], { cwd, env })).stdout)).toMatchObject({
    providers: [
      { locked: "5.0.0", allowed: "5.9.0", latest: "6.0.0", held_by: [{ module: "" }, { module: "module.net" }] },
    ],
    modules: [{ installed: "1.0.0", allowed: "1.1.0", latest: "2.0.0" }],
  });
  expect(snapshot(cwd)).toEqual(before);
});

test("outdated groups many roots by what is behind", async () => {
  const { env } = await catalogue({ net: { "1.0.0": OLD, "2.0.0": NEW } });
  const behind = call("net", "acme/net/aws", "1.0.0");
  const cwd = tempTree({ "a/main.tf": behind, "b/main.tf": behind, "c/main.tf": NEW });
  expect((await tftree(["outdated", "-r"], { cwd, env })).stdout).toMatchInlineSnapshot(`
    "Providers that are behind:
      hashicorp/aws, latest 6.0.0
        5.9.0: a, b

    Modules that are behind:
      acme/net/aws, latest 2.0.0
        1.0.0: a, b

    2 of 3 roots are behind:
      hashicorp/aws, latest 6.0.0  2 roots
      1 module                     2 roots
    What holds one root back: tftree outdated DIR
    To move a provider: tftree upgrade PROVIDER@VERSION -r --dry-run
    "
  `);
});

test("suggests nothing for a root that is past the version", async () => {
  const { suggest } = await catalogue({});
  expect(await suggest(rootWith(needs({ aws: "6.0.0" })), "5")).toMatchObject({
    alreadyNewer: true,
    constraintEdits: [],
  });
});

test("outdated goes on past a provider that cannot be listed", async () => {
  const { env } = await catalogue({});
  const root = rootWith(needs({ aws: ">= 1.0", nope: "1.0.0" }), 'resource "terraform_data" "a" {}\n');
  const [result] = await findOutdated([root], { env });
  expect([codes(result), result.complete, result.providers.map(({ latest }) => latest)]).toEqual([
    ["not-in-registry"],
    false,
    ["6.0.0", undefined],
  ]);
});

test("suggests the oldest release whose whole subtree admits the version and fits", async () => {
  const { suggest } = await catalogue({
    leaf: { "1.0.0": OLD, "2.0.0": NEW },
    net: {
      "0.9.0": NEW,
      "1.0.0": OLD,
      "1.1.0": NEW + call("leaf", "acme/leaf/aws", "1.0.0"),
      "1.2.0-rc1": NEW,
      "1.2.0": needs({ aws: ">= 5.0", random: ">= 4.0" }),
      "1.3.0": `${NEW}variable "added" {}\n`,
      "1.4.0": 'terraform {\n  required_version = ">= 2.0"\n}\n',
      "2.0.0": NEW + call("leaf", "acme/leaf/aws", ">= 1.0"),
      "3.0.0": NEW,
    },
  });
  const root = rootWith(
    call("net", "acme/net/aws", "1.0.0"),
    needs({ random: "~> 3.0" }),
    'terraform {\n  required_version = "~> 1.0"\n}\n',
  );
  const before = snapshot(root);
  const suggestion = await suggest(root);
  expect(suggestion).toMatchObject({ unblocks: true, selects: "6.0.0", complete: true, diagnostics: [] });
  expect(suggestion.modules).toMatchObject([
    { outcome: "edit", version: "2.0.0", edit: { old: '"1.0.0"', new: '"2.0.0"' } },
  ]);
  expect(suggestion.modules[0].rejected).toEqual([
    { version: "1.2.0", reason: expect.stringContaining("hashicorp/random") },
    { version: "1.3.0", reason: expect.stringContaining('"added"') },
    { version: "1.4.0", reason: expect.stringContaining("required_version") },
  ]);
  expect(snapshot(root)).toEqual(before);
});

test("why --suggest prints the edits, and changes nothing", async () => {
  const { env, get } = await catalogue({
    net: { "1.0.0": OLD, "2.0.0": `${NEW}variable "region" {}\n`, "2.1.0": NEW },
  });
  const cwd = rootWith(call("net", "acme/net/aws", "~> 1.0"), needs({ aws: "~> 5.0" }));
  await get(cwd);
  const before = snapshot(cwd);
  const { status, stdout } = await tftree(["why", "aws@6.0.0", "--suggest"], { cwd, env });
  expect(status).toBe(1);
  expect(stdout).toContain(`
To use hashicorp/aws 6.0.0 in .
  Your own constraints:
    main.tf:7: "~> 5.0" -> "~> 6.0"
  module.net (registry.terraform.io/acme/net/aws 1.0.0): 2.1.0 is the oldest release that admits aws 6.0.0 and fits
    main.tf:3: "~> 1.0" -> "2.1.0"
    not 2.0.0: Set "region", which has no default.
  Then run init -upgrade, which selects 6.0.0.
`);
  const { suggestions } = JSON.parse((await tftree(["why", "aws@6.0.0", "--suggest", "--json"], { cwd, env })).stdout);
  const edits = [{ new: '"~> 6.0"' }, { range: { filename: "main.tf", start: { line: 3 } }, new: '"2.1.0"' }];
  expect(suggestions).toMatchObject([{ root: ".", unblocks: true, edits }]);
  expect(snapshot(cwd)).toEqual(before);
});

test("chooses releases that fit each other", async () => {
  const { suggest } = await catalogue({
    a: { "1.0.0": OLD, "2.0.0": needs({ random: "~> 3.0" }), "3.0.0": needs({ random: "~> 4.0" }) },
    b: { "1.0.0": OLD, "2.0.0": needs({ random: ">= 4.0" }) },
  });
  const { modules } = await suggest(rootWith(call("a", "acme/a/aws", "1.0.0"), call("b", "acme/b/aws", "1.0.0")));
  expect(modules.map(({ version }) => version)).toEqual(["3.0.0", "2.0.0"]);
});

test("gives one edit for a call in a local module that is used twice", async () => {
  const { suggest } = await catalogue({ net: { "1.0.0": OLD, "2.0.0": NEW } });
  const root = tempTree({
    "main.tf": call("a", "./own") + call("b", "./own"),
    "own/main.tf": call("net", "acme/net/aws", "~> 1.0") + OLD,
  });
  const { modules, constraintEdits, unblocks } = await suggest(root);
  expect([modules.map(({ edit }) => edit.range.source.filename), unblocks]).toEqual([[`${root}/own/main.tf`], true]);
  expect(constraintEdits).toMatchObject([{ old: '"< 6.0"', new: '"< 7.0"' }]);
});

test("says when upgrading is enough, and when it would get in the way", async () => {
  const { get, publish, suggest } = await catalogue({ a: { "1.0.0": OLD }, b: { "1.0.0": NEW } });
  const root = rootWith(call("a", "acme/a/aws", "~> 1.0"), call("b", "acme/b/aws"));
  await get(root);
  publish({ a: { "1.1.0": NEW }, b: { "2.0.0": needs({ aws: ">= 6.5" }) } });
  expect((await suggest(root)).modules).toMatchObject([
    { outcome: "upgrade", version: "1.1.0", edit: undefined },
    { outcome: "edit", edit: { old: undefined, new: '"1.0.0"' } },
  ]);
});

test("says when there is none, and when it could not look", async () => {
  const { registry, suggest } = await catalogue({ net: { "1.0.0": OLD, "2.0.0": OLD } });
  const root = rootWith(
    call("net", "acme/net/aws", "1.0.0"),
    call("url", registry.addFile("/p.tgz", tarballOf({ "main.tf": OLD }))),
  );
  const modules = [{ outcome: "no-release" }, { outcome: "not-registry" }];
  expect(await suggest(root)).toMatchObject({ unblocks: false, complete: true, modules });
  registry.addModule("acme/net/aws", "3.0.0", "/missing.tgz");
  expect(await suggest(root)).toMatchObject({
    unblocks: false,
    complete: false,
    diagnostics: [{ code: "download-failed" }],
  });
});

test("no edit is suggested for a version that was never released", async () => {
  const { suggest } = await catalogue({ net: { "1.0.0": OLD, "2.0.0": NEW } });
  expect(await suggest(rootWith(OLD, call("net", "acme/net/aws", "1.0.0")), "6.6.6")).toMatchObject({
    unblocks: false,
    selects: undefined,
    modules: [],
    constraintEdits: [],
    diagnostics: [{ code: "not-in-registry" }],
  });
});
