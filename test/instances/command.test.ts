import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const FILES = {
  "main.tf": `variable "password" {
  default   = "SEKRET"
  sensitive = true
}
data "aws_zones" "all" {}
resource "aws_subnet" "all" { count = length(data.aws_zones.all.names) }
resource "aws_db" "main" {
  name     = "db"
  password = var.password
  big      = 12345678901234567890123
  zones    = ["a", data.aws_zones.all.id]
  disk { size = 10 }
}
module "net" {
  source   = "./net"
  for_each = toset(["a", "b"])
}
output "name" { value = aws_db.main.name }
`,
  "net/main.tf": 'resource "aws_vpc" "main" {}',
};

const resources = (args, files: object = FILES) => tftree(["resources", ...args], { cwd: tempTree(files) });

test("JSON has each value, with masks for what is unknown or sensitive", async () => {
  const { status, stdout } = await resources(["--json"]);
  const answer = JSON.parse(stdout);
  const { range, ...database } = answer.resources[0];
  expect(database).toEqual({
    address: "aws_db.main",
    mode: "managed",
    type: "aws_db",
    name: "main",
    provider: 'provider["registry.terraform.io/hashicorp/aws"]',
    values: { name: "db", password: null, big: expect.any(Number), zones: ["a", null], disk: [{ size: 10 }] },
    unknown: { zones: [false, true] },
    sensitive: { password: true },
  });
  expect(range.start.line).toBe(7);
  expect(stdout).toContain('"big":12345678901234567890123');
  expect(answer).toMatchObject({ valid: true, complete: false, unexpanded: [{ address: "aws_subnet.all" }] });
  expect(answer.outputs).toEqual({ name: { value: "db", unknown: false, sensitive: false } });
  expect(status).toBe(3);
});

test("the table goes by module, and ends with totals", async () => {
  expect((await resources(["--values"])).stdout).toMatchInlineSnapshot(`
    "Root module
      aws_db.main         aws  "db"
          big       = 12345678901234567890123
          disk      = [{ size = 10 }]
          name      = "db"
          password  = (sensitive)
          zones     = ["a", (unknown)]
      data.aws_zones.all  aws

    module.net["a"]
      aws_vpc.main  aws

    module.net["b"]
      aws_vpc.main  aws

    Outputs
      name  = "db"

    Not expanded
      aws_subnet.all  its count is not known  main.tf:6:1

    By type
      2  aws_vpc
      1  aws_db

    At least 3 resources and 1 data source in 3 module instances.
    "
  `);
});

test.each([
  [["--type", "aws_v*"], ['module.net["a"].aws_vpc.main', 'module.net["b"].aws_vpc.main'], 0],
  [["--address", 'module.net["b"]', "--address", "aws_db.main"], ["aws_db.main", 'module.net["b"].aws_vpc.main'], 0],
  [["--address", "aws_subnet.all[1]"], [], 3],
])("filters: %j", async (args, expected, status) => {
  const result = await resources(["--json", ...args]);
  expect(JSON.parse(result.stdout).resources.map(({ address }) => address)).toEqual(expected);
  expect(result.status).toBe(status);
});

test("counts that multiply past the limit are refused whole", async () => {
  const call = 'module "m" {\n  source = "./m"\n  count = 1000\n}';
  const files = { "main.tf": call, "m/main.tf": call, "m/m/main.tf": 'resource "a_b" "c" { count = 1000 }' };
  const { status, stdout } = await resources(["--json"], files);
  expect(JSON.parse(stdout)).toMatchObject({
    resources: [],
    unexpanded: [{ address: "module.m" }],
    diagnostics: [{ code: "too-many-instances" }],
  });
  expect(status).toBe(1);
});
