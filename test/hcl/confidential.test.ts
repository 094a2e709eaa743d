import { expect, test } from "vitest";
import { check, formatCheck, MemoryFileSystem } from "../../src/index.js";

const MAIN = `
  variable "password" { type = string }
  variable "ports" {
    type    = map(number)
    default = {}
  }
`;

test.each([
  ["terraform.tfvars", "password = SEKRET"],
  ["terraform.tfvars", "password = SEKRET(1)"],
  ["terraform.tfvars", "password = a SEKRET"],
  ["terraform.tfvars", "password = a¤b"],
  ["terraform.tfvars", "password = <<SEKRET\nx"],
  ["terraform.tfvars", 'password = "${SEKRET}"'],
  ["terraform.tfvars", 'password = {}["SEKRET"]'],
  ["terraform.tfvars", 'password = "x"\nports = { SEKRET = "SEKRET" }'],
  ["terraform.tfvars", 'password = "x"\nports = { "\\u0053EKRET" = "x" }'],
  ["terraform.tfvars.json", '{"password": SEKRET}'],
  ["terraform.tfvars.json", '{"password": "x", "ports": {"SEKRET": "SEKRET"}}'],
])("no message quotes %s with %j", (name, text) => {
  const fileSystem = new MemoryFileSystem({ "main.tf": MAIN, [name]: `${text}\n` });
  const result = check(".", { fileSystem, env: {} });
  expect(result.diagnostics.map(({ range }) => range?.source.filename)).toContainEqual(expect.stringContaining(name));
  expect(formatCheck(result) + JSON.stringify(result.diagnostics)).not.toMatch(/SEKRET|¤|00A4/);
});
