import { expect, test } from "vitest";
import { explain, findProviders, Loader, why } from "../../src/index.js";
import { PLAIN } from "../../src/reports/terminal.js";
import { whyToText } from "../../src/reports/why-text.js";
import { calls, inMemory, lineOf, REMOTE, requires, uses } from "../checks/support.js";

const loader = new Loader(
  inMemory({
    "prod/main.tf": requires({ aws: "~> 5.7" }) + calls("a", "../net") + calls("b", "../net") + calls("db", "../db"),
    "dev/main.tf": calls("net", "../net") + calls("far", REMOTE),
    "stage/main.tf": requires({ aws: ">= 6.0" }) + calls("db", "../db"),
    "names/main.tf":
      requires({ dd: { source: "DataDog/datadog" }, ours: { source: "example.com/acme/aws" } }) + uses("aws_vpc"),
    "net/main.tf": requires({ aws: ">= 5.0, != 5.9.0" }),
    "db/main.tf": requires({ aws: "< 6.0" }),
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

    Can use 6.0.0 (1 root):
      net  >= 5.0.0, != 5.9.0

    Can use 6.0.0, as far as could be read (1 root):
      dev  >= 5.0.0, != 5.9.0 (incomplete)

    Held back (2 roots):
      prod   >= 5.7.0, < 6.0.0, != 5.9.0
      stage  no version

    Lines that hold them back:
      < 6.0   db/main.tf:3    2 roots: prod, stage
      ~> 5.7  prod/main.tf:3  1 root: prod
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
