import { expect, test } from "vitest";
import { explain, findProviders, Loader, why } from "../../src/index.js";
import { PLAIN } from "../../src/reports/text/terminal.js";
import { whyToText } from "../../src/reports/why/text.js";
import { calls, inMemory, installed, lineOf, locks, REMOTE, requires, uses } from "../checks/support.js";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const loader = new Loader(
  inMemory({
    "prod/main.tf": requires({ aws: "~> 5.7" }) + calls("a", "../net") + calls("b", "../net") + calls("db", "../db"),
    "dev/main.tf": calls("net", "../net") + calls("far", REMOTE),
    "stage/main.tf": requires({ aws: ">= 6.0" }) + calls("db", "../db"),
    "names/main.tf":
      requires({ dd: { source: "DataDog/datadog" }, ours: { source: "example.com/acme/aws" } }) + uses("aws_vpc"),
    "net/main.tf": requires({ aws: ">= 5.0, != 5.9.0" }),
    "db/main.tf": requires({ aws: "< 6.0" }),
    "split/main.tf": requires({ aws: ">= 5.5" }) + calls("old", "../old"),
    "old/main.tf": requires({ aws: "< 5.3" }),
  }),
);
const ask = (folders, version?) =>
  why(
    folders.map((folder) => loader.loadConfig(folder)),
    { provider: "aws", version },
  );
const explained = (folder, version?) => explain(findProviders(loader.loadConfig(folder).config, "aws")[0], version);

test("a module that is called twice is one line, and the bounds have names", () => {
  const { lines, versions } = explained("prod");
  expect(`${versions}`).toBe(">= 5.7.0, < 6.0.0, != 5.9.0");
  expect(
    lines.map((line) => [lineOf(line), line.modules, line.chain.length, line.setsFloor, line.setsCeiling]),
  ).toEqual([
    ["prod/main.tf:3", [""], 0, true, true],
    ["net/main.tf:3", ["module.a", "module.b"], 1, false, false],
    ["db/main.tf:3", ["module.db"], 1, false, true],
  ]);
});

test.each([
  ["5.8.0", true, []],
  ["5.9.0", false, ["net/main.tf:3"]],
  ["6.0.0", false, ["prod/main.tf:3", "db/main.tf:3"]],
  ["5.8.0-rc.1", false, []],
])("%s", (version, fits, blockers) => {
  const { allowed, lines } = explained("prod", version);
  expect([allowed, lines.filter(({ blocks }) => blocks).map(lineOf)]).toEqual([fits, blockers]);
});

test.each([
  ["dd", ["datadog"]],
  ["datadog", ["datadog"]],
  ["DataDog/datadog", ["datadog"]],
  ["aws", ["hashicorp"]],
  ["acme/aws", ["acme"]],
  ["registry.terraform.io/acme/aws", []],
])("%s means %j", (name, namespaces) => {
  expect(findProviders(loader.loadConfig("names").config, name).map(({ provider }) => provider.namespace)).toEqual(
    namespaces,
  );
});

test("for several roots, it puts first the line that holds back most", () => {
  expect(
    whyToText(ask(["prod", "dev", "stage", "net"], "6.0.0"), { style: PLAIN, columns: undefined }),
  ).toMatchInlineSnapshot(`
    "registry.terraform.io/hashicorp/aws
      Held back                               2 roots
      Can use 6.0.0                           1 root
      Can use 6.0.0, as far as could be read  1 root

    To see the edits that free them: tftree upgrade aws@6.0.0 -r --dry-run
    To read the remote modules too, pass --fetch.

    Held back:
      >= 5.7.0, < 6.0.0, != 5.9.0: prod
      no version: stage

    Can use 6.0.0:
      >= 5.0.0, != 5.9.0: net

    Can use 6.0.0, as far as could be read:
      >= 5.0.0, != 5.9.0: dev

    Lines that hold roots back:
      < 6.0
        db/main.tf:3 (2 roots)
      ~> 5.7
        prod/main.tf:3
    "
  `);
});

test("on a terminal, a gap shows between the bars", () => {
  expect(whyToText(ask(["prod"], "5.8.0"), { style: PLAIN, columns: 70 })).toMatchInlineSnapshot(`
    "registry.terraform.io/hashicorp/aws

      ~> 5.7            prod/main.tf:3  root module
      >= 5.0, != 5.9.0  net/main.tf:3   module.a and 1 more call
      < 6.0             db/main.tf:3    module.db

                           5.0.0     5.7.0     5.8.0     5.9.0     6.0.0
      ~> 5.7               ·         ●━━━━━━━━━┿━━━━━━━━━━━━━━━━━━━○
      >= 5.0, != 5.9.0     ●━━━━━━━━━━━━━━━━━━━┿━━━━━━━━━○━━━━━━━━━━━━>
      < 6.0             <━━━━━━━━━━━━━━━━━━━━━━┿━━━━━━━━━━━━━━━━━━━○
      together             ·         ●━━━━━━━━━┿━━━━━━━━━○━━━━━━━━━○

    Allowed:  >= 5.7.0, < 6.0.0, != 5.9.0
    Floor:    >= 5.7.0, set by prod/main.tf:3
    Ceiling:  < 6.0.0, set by prod/main.tf:3, db/main.tf:3
    5.8.0 is allowed.
    "
  `);
  expect(whyToText(ask(["stage"]), { style: PLAIN, columns: 70 })).toMatchInlineSnapshot(`
    "registry.terraform.io/hashicorp/aws

      >= 6.0  stage/main.tf:3  root module
      < 6.0   db/main.tf:3     module.db

                         6.0.0
      >= 6.0             ●━━>
      < 6.0           <━━○
      together: none     ·

    Allowed:  no version
    No version meets all of:
      >= 6.0  stage/main.tf:3
      < 6.0   db/main.tf:3
    "
  `);
});

test("a constraint that could not be read makes the answer incomplete", () => {
  const root = new Loader(inMemory({ "main.tf": requires({ aws: "^5.0" }) })).loadConfig(".");
  expect(why([root], { provider: "aws", version: "6.0.0" }).complete).toBe(false);
});

test("a line of releases is allowed if any of them is, and several lines can block it together", () => {
  const verdict = (folder, version) => {
    const { allowed, lines } = explained(folder, version);
    return [allowed, lines.filter(({ blocks }) => blocks).map(lineOf)];
  };
  expect(verdict("prod", "5")).toEqual([true, []]);
  expect(verdict("prod", "5.9")).toEqual([true, []]);
  expect(verdict("prod", "6")).toEqual([false, ["prod/main.tf:3", "db/main.tf:3"]]);
  expect(verdict("split", "5")).toEqual([false, ["split/main.tf:3", "old/main.tf:3"]]);
});

test("a root that is past the version is not held back", () => {
  const answer = ask(["prod"], "5.2");
  expect(answer).toMatchObject({ allowed: false, heldBack: false, blockers: [] });
  expect(whyToText(answer, { style: PLAIN, columns: undefined })).toContain("already newer than 5.2.x");
});

test("a root that is locked past the version is already newer too", () => {
  const files = { "main.tf": requires({ aws: ">= 5.0" }), ".terraform.lock.hcl": locks("aws", "6.2.0") };
  const answer = why([new Loader(inMemory(files)).loadConfig(".")], { provider: "aws", version: "5" });
  expect(whyToText(answer, { style: PLAIN, columns: undefined })).toContain("already newer: it is locked at 6.2.0");
});

test("a file that several roots link to is one blocker", () => {
  const link = { link: "../shared.tf" };
  const folder = tempTree({ "shared.tf": requires({ aws: "< 6.0" }), "a/v.tf": link, "b/v.tf": link });
  const roots = ["a", "b"].map((name) => new Loader().loadConfig(`${folder}/${name}`));
  expect(why(roots, { provider: "aws", version: "6" }).blockers.map((blocker) => blocker.roots.length)).toEqual([2]);
});

test("a blocker inside a remote module is shown at the call", () => {
  const files = { "main.tf": calls("far", REMOTE), ...installed("far", requires({ aws: "< 6.0" })) };
  const answer = why([new Loader(inMemory(files)).loadConfig(".")], { provider: "aws", version: "6" });
  expect(answer.blockers.map(({ call }) => lineOf({ range: call }))).toEqual([expect.stringMatching(/^main.tf:/)]);
  expect(whyToText(answer, { style: PLAIN, columns: undefined })).toMatch(/< 6.0 {2}main.tf:\d {2}inside module.far/);
});

test("--core says how many roots need each release, and one line that sets it", async () => {
  const cwd = tempTree({ "a/main.tf": "removed {\n  from = aws_vpc.a\n}\n", "b/main.tf": "locals {}\n" });
  const { stdout } = await tftree(["why", "--core", "-r"], { cwd });
  expect(stdout).toContain(
    '  Terraform 1.7: 1 root\n    a/main.tf:1 uses the "removed" block.\n  Terraform 1.3: 1 root\n',
  );
  const { roots } = JSON.parse((await tftree(["why", "--core", "-r", "--json"], { cwd })).stdout);
  const old = await tftree(["why", "--core=1.5.7", "a"], { cwd });
  expect([old.status, old.stdout]).toEqual([1, expect.stringContaining("allows 1.5.7, but the code does not")]);
  expect((await tftree(["why", "--core=1.7", "a"], { cwd })).status).toBe(0);
  expect(roots.map(({ floor }) => floor.release)).toEqual(["1.7", "1.3"]);
});
