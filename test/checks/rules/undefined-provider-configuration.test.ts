import { expect, test } from "vitest";
import { calls, findings, places, REMOTE, requires, uses } from "../support.js";

const CODE = "undefined-provider-configuration";

const WEST = 'provider "aws" { alias = "west" }\n';
const USER = uses("aws_vpc", "provider = aws.west");
const EXPECTS = requires({ aws: { configuration_aliases: ["aws.west"] } });

test.each([
  ["a resource", { "main.tf": USER }, ["main.tf:1"]],
  ["a configured alias", { "main.tf": WEST + USER }, []],
  ["a module checked alone", { "main.tf": EXPECTS + USER }, []],
  ["an alias is not inherited", { "main.tf": WEST + calls("a"), "a/main.tf": USER }, ["a/main.tf:1"]],
  [
    "a passed alias",
    { "main.tf": WEST + calls("a", "./a", "providers = { aws.west = aws.west }"), "a/main.tf": USER },
    [],
  ],
  [
    "the call, not its module",
    { "main.tf": calls("a", "./a", "providers = { aws.west = aws.east }"), "a/main.tf": USER },
    ["main.tf:3"],
  ],
  [
    "a call whose module is missing",
    { "main.tf": calls("a", REMOTE, "providers = { aws = aws.east }") },
    ["main.tf:3"],
  ],
  ["an import", { "main.tf": 'import {\n  to = aws_vpc.a\n  id = "a"\n  provider = aws.west\n}' }, ["main.tf:4"]],
  ["a module that was not read to its end", { "main.tf": `${USER}provider "aws" {` }, []],
  [
    "the module of a test run",
    { "main.tf": "", "a.tftest.hcl": `${WEST}run "a" {\n  module { source = "./a" }\n}`, "a/main.tf": USER },
    [],
  ],
])("%s", (_, files, expected) => {
  expect(places(CODE, files)).toEqual(expected);
});

test("suggests a near name", () => {
  expect(findings(CODE, { "main.tf": WEST + uses("aws_vpc", "provider = aws.wets") })[0].detail).toContain(
    '"aws.west"',
  );
});
