import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const FILES = {
  "app/main.tf": 'variable "size" { default = 0 }\nresource "terraform_data" "x" { count = var.size }\n',
  "app/dev.tfvars": "size = 1",
  "app/prod.tfvars": "size = 3",
};
const run = (line) => tftree(line.split(" "), { cwd: tempTree(FILES) });

test("resources and export say which deployments there are", async () => {
  expect((await run("resources app")).stdout).toContain("Its deployments are dev, prod.");
  expect((await run("export app --format plan")).stderr).toContain("Its deployments are dev, prod.");
});

test.each(["check -r", "resources app", "roots", "affected --files x"])(
  "%s refuses an unknown deployment",
  async (line) => {
    const { status, stderr } = await run(`${line} --deployment prd`);
    expect([status, stderr]).toEqual([2, expect.stringContaining('There are: "dev", "prod".')]);
  },
);

test("a pipeline is told how to make each plan", async () => {
  const { stdout } = await run("affected --files app/prod.tfvars --json");
  expect(JSON.parse(stdout).plans).toMatchObject([{ deployment: "prod", workspace: null, var_files: ["prod.tfvars"] }]);
});

test("Atlantis gets a project for each, which the others' files do not start", async () => {
  expect((await run("roots --format atlantis")).stdout).toMatch(
    /app-dev[^!]*!prod\.tfvars[^!]*app-prod[^!]*!dev\.tfvars/,
  );
});
