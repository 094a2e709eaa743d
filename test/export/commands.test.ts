import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const FILES = {
  "live/main.tf": 'module "a" { source = "../shared" }\nmodule "b" { source = "../shared" }',
  "remote/main.tf": 'module "a" { source = "acme/net/aws" }',
  "shared/main.tf": 'variable "a" { default = 1 }',
};

async function command(line, files = FILES) {
  const result = await tftree(line.split(" "), { cwd: tempTree(files) });
  return {
    ...result,
    objects: () =>
      result.stdout
        .trimEnd()
        .split("\n")
        .map((text) => JSON.parse(text)),
  };
}

test("the configuration of one root is bare, and those of several name their roots", async () => {
  const [bare] = (await command("export live --format configuration")).objects();
  expect(Object.keys(bare)).toEqual(["root_module"]);
  expect((await command("export -r --format configuration")).objects()).toMatchObject([
    { root: "live", complete: true, configuration: bare },
    { root: "remote", complete: false },
  ]);
});

test("inspect reads one folder, or with -r each folder of the tree once", async () => {
  expect(await command("export remote --format inspect")).toMatchObject({ status: 0, stderr: "" });
  const paths = (await command("export live -r --format inspect")).objects().map(({ path }) => path);
  expect(paths).toEqual(["live", "shared"]);
});

test.each([
  "export --format plan",
  "export --format configuration",
  "export --format hcl2json",
  "export -r --format inspect",
  "graph",
  "graph --format dot",
])("%s says when its answer is partial", async (line) => {
  const { status, stdout, stderr } = await command(`${line} remote`);
  expect(status).toBe(3);
  expect(stdout).toContain("acme/net/aws");
  expect(stderr).toContain("not installed");
});

test.each([
  "export live",
  "export live --format inspect --schemas",
  "export missing --format plan",
  "graph missing",
  "graph live --depth=-1",
])("%s is wrong usage", async (line) => {
  expect(await command(line)).toMatchObject({ status: 2, stdout: "" });
});

test("a plan says what it lacks, and is then incomplete", async () => {
  const files = {
    "main.tf": 'variable "n" {}\nresource "a_b" "many" { count = var.n }\nresource "a_b" "one" { n = var.n }',
  };
  const { status, stderr, objects } = await command("export --format plan --json", files);
  expect(status).toBe(3);
  expect(stderr).toMatch(/Nothing sets var\.n.*lacks the instances of a_b\.many/s);
  expect(objects()).toMatchObject([
    {
      complete: false,
      plan: {
        complete: false,
        resource_changes: [{ address: "a_b.one", change: { after: {}, after_unknown: { id: true, n: true } } }],
        deferred_changes: [{ resource_change: { address: "a_b.many" } }],
      },
    },
  ]);
});

test.each(["plan", "configuration", "inspect", "hcl2json"])("--format %s shows no secret", async (format) => {
  const files = {
    "main.tf": `terraform {
  backend "http" {
    address  = "https://me:SECRET@state.example.com/a"
    password = "SECRET"
  }
}
provider "aws" {
  region     = "eu-west-1"
  profile    = sensitive("SECRET")
  secret_key = "SECRET"
  assume_role_with_web_identity { web_identity_token = "SECRET" }
  headers = { Authorization = "SECRET" }
}
variable "typed" {
  type      = object({ a = optional(string, "SECRET"), b = optional(object({ c = optional(list(string), ["SECRET"]) }), {}) })
  sensitive = true
}
locals {
  a = sensitive("SECRET")
  b = ["é-\${upper(sensitive("SECRET"))}", core::sensitive({ k = "SECRET" })]
  c = sensitive(<<-EOT
    SECRET
  EOT
  )
}
variable "key" { default = { SECRET = ["SECRET"] } }
module "m" {
  source = "./m"
  token  = "SECRET"
}
module "remote" { source = "git::https://me:SECRET@example.com/m.git" }
resource "aws_instance" "a" {
  tags = { a = var.key, b = var.json, c = "visible" }
  connection { private_key = "SECRET" }
}
output "o" {
  value     = "SECRET"
  sensitive = true
}`,
    "main_override.tf": 'variable "key" { sensitive = true }',
    "more.tf.json":
      '{"variable": {"json": {"type": "object({a = optional(string, \\"SECRET\\")})", "default": {"a": "SECRET"}, "sensitive": true}, "open": {"default": "visible"}}}',
    "m/main.tf": 'variable "token" { sensitive = true }\nresource "a_b" "c" { x = "a-${var.token}" }',
  };
  const { stdout, stderr } = await command(`export --format ${format}`, files);
  expect(stdout).toContain("visible");
  expect(stdout + stderr).not.toContain("SECRET");
});
