// `tftree resources` against a plan with a mocked provider, and its growth with the number of instances.
// The peer needs hashicorp/aws: name a mirror in TF_CLI_CONFIG_FILE, and pass terraform-aws-vpc as a FOLDER.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compare, isInstalled, PROJECT, scratchTree, shell, TFTREE } from "../harness.js";

const MOCKED_PLAN = `mock_provider "aws" {
  mock_data "aws_availability_zones" {
    defaults = { names = ["eu-west-1a", "eu-west-1b", "eu-west-1c"] }
  }
  mock_data "aws_iam_policy_document" {
    defaults = { json = "{}" }
  }
}
run "plan" { command = plan }
`;

/** Each team is one module instance with three resources, and refers to collections as large as the whole. */
const TEAMS = {
  "main.tf": `variable "hundreds" { type = number }
locals {
  names = flatten([for a in range(var.hundreds) : [for b in range(100) : "team-\${a}-\${b}"]])
  teams = { for name in local.names : name => { size = length(name) } }
}
module "team" {
  source   = "./team"
  for_each = local.teams
  name     = each.key
  teams    = local.teams
}
resource "terraform_data" "queue" {
  count = length(local.names)
  input = { name = module.team[local.names[count.index]].name }
}
resource "terraform_data" "alarm" {
  count = length(terraform_data.queue)
  input = element(terraform_data.queue[*].input, count.index).name
}`,
  "team/main.tf": `variable "name" { type = string }
variable "teams" { type = map(object({ size = number, tier = optional(string, "small") })) }
resource "terraform_data" "bucket" { input = { name = upper(var.name), team = var.teams[var.name] } }
output "name" { value = terraform_data.bucket.input.name }`,
};

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

function growth() {
  const cwd = scratchTree(TEAMS);
  for (const hundreds of [3, 30, 300]) {
    const args = ["--import", REPORT_MEMORY, join(PROJECT, "dist/cli.js"), "resources", "--json"];
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, [...args, "--var", `hundreds=${hundreds}`], {
      cwd,
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
    });
    const time = performance.now() - start;
    if (status !== 0) throw new Error(`resources: exit ${status}\n${stderr}`);
    console.log(`resources, ${hundreds * 300} instances: ${time.toFixed(0)} ms, ${(stderr / 1024).toFixed(0)} MiB`);
  }
}

async function againstMockedPlan(folder) {
  const copy = scratchTree();
  cpSync(folder, copy, { recursive: true, filter: (path) => basename(path) !== ".git" });
  const cwd = join(copy, "examples/complete");
  writeFileSync(join(cwd, "plan.tftest.hcl"), MOCKED_PLAN);
  const isReady = isInstalled("terraform") && spawnSync("terraform", ["init"], { cwd }).status === 0;
  if (!isReady) console.log("terraform init failed or is missing, so there is no peer.");
  await compare({
    name: `resources on ${basename(folder)}/examples/complete`,
    target: 30,
    // The example asks a data source for its zones, so some blocks stay unexpanded.
    ours: { run: shell(`exec ${TFTREE} resources --json`, { cwd, accept: [0, 3] }) },
    peers: isReady ? [{ label: "terraform test", run: shell("exec terraform test", { cwd }) }] : [],
  });
}

export async function run({ folders }) {
  growth();
  for (const folder of folders) {
    if (existsSync(join(folder, "modules/vpc-endpoints"))) await againstMockedPlan(folder);
  }
}
