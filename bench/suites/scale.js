// Time and peak memory at one size and at ten times that size, along each axis. Both should grow at most tenfold.
import { execSync, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, resource, seeded } from "../generate.js";
import { median, PROJECT, scratchTree } from "../harness.js";

const REPORT_PEAK = `data:text/javascript,process.on("exit", () => process.getBuiltinModule("fs").writeSync(3, String(process.resourceUsage().maxRSS)))`;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const call = (name, source) => `module "${name}" {\n  source = "${source}"\n}\n`;
const requires = (version) =>
  `terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws", version = "${version}" }\n  }\n}\n`;

function resources(count, prefix = "r") {
  const pick = seeded(count);
  return times(count, (index) => resource("aws", `${prefix}${index}`, pick)).join("\n");
}

function state(count) {
  const instances = [{ attributes: { id: "i-0123456789", policy: "x".repeat(2000) } }];
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  return JSON.stringify({
    version: 4,
    resources: times(count, (index) => ({ mode: "managed", type: "aws_x", name: `r${index}`, provider, instances })),
  });
}

/** A root whose deployments each change one resource of 300. */
function deployments(count) {
  const own = 'variable "size" { type = number }\nresource "terraform_data" "x" { count = var.size }\n';
  return [
    ["main.tf", requires(">= 5.0") + own + resources(300)],
    ...times(count, (index) => [`tenants/t${index}.tfvars`, `size = ${index % 7}\n`]),
  ];
}

/** As many roots as tfvars files, which set a variable that all of the roots use. */
function sharedFiles(count) {
  const root = 'terraform {\n  backend "local" {}\n}\nvariable "name" {}\noutput "name" { value = var.name }\n';
  return [
    ...times(count, (index) => [`roots/r${index}/main.tf`, root]),
    ...times(count, (index) => [`tenants/t${index}.tfvars`, `name = "t${index}"\n`]),
  ];
}

/** Instances whose value comes through a call, a loop and `merge` from one large map. A rule reports each at its origin. */
function tracedValues(count) {
  const map = times(count, (index) => `    b${index} = { acl = "public-read" }\n`).join("");
  return {
    "main.tf": `locals {\n  all = {\n${map}  }\n}\nmodule "m" {\n  source = "./m"\n  all    = merge(local.all, {})\n}\n`,
    "m/main.tf": `variable "all" { type = map(object({ acl = string })) }
      resource "aws_s3_bucket" "b" {
        for_each = { for name, bucket in var.all : name => bucket }
        acl      = each.value.acl
      }
      resource "aws_s3_bucket_public_access_block" "b" {
        for_each = aws_s3_bucket.b
        bucket   = each.value.id
      }\n`,
  };
}

/** A committed tree in which every instance has another address than in the working tree. */
function renamed(count, blocksOf) {
  return { committed: { "main.tf": blocksOf("old", count) }, "main.tf": blocksOf("new", count) };
}
const rekeyed = (side, count) =>
  `locals { names = flatten([for a in range(${count / 100}) : [for b in range(100) : "n\${a}-\${b}"]]) }\n` +
  (side === "old"
    ? 'resource "aws_x" "r" {\n  count = length(local.names)\n  name = local.names[count.index]\n}\n'
    : 'resource "aws_x" "r" {\n  for_each = toset(local.names)\n  name = each.key\n}\n');
const retagged = (side, count) =>
  times(
    count,
    (index) => `resource "aws_x" "${side}${index}" {\n  name = "n${index}"\n  tags = { a = "${side}" }\n}\n`,
  ).join("");
const SINCE = ["--since", "HEAD"];

const AXES = [
  ["resources --since, instances with new keys", 5000, (size) => renamed(size, rekeyed), ["resources", ...SINCE]],
  ["resources --since, renamed blocks with new tags", 1000, (size) => renamed(size, retagged), ["resources", ...SINCE]],
  [
    "check --since --fix, moved blocks",
    500,
    (size) => renamed(size, rekeyed),
    ["check", ...SINCE, "--fix", "--dry-run"],
  ],
  ["origin and referenced, instances", 2000, tracedValues, [".", "line"], "examples/policy/lint.js"],
  ["check, deployments of one root", 30, deployments],
  ["resources, deployments of one root", 10, deployments, ["resources", "--deployment", "*", "--json"]],
  ["affected, roots and their shared tfvars files", 200, sharedFiles, ["affected", "--files", "tenants"]],
  ["check -r, folders", 1000, (size) => repository(size), ["check", "-r"]],
  ["affected, folders", 1000, (size) => repository(size), ["affected", "--files", "modules/m0/main.tf"]],
  ["one file, resources", 1000, (size) => ({ "main.tf": resources(size) })],
  [
    "one line, items",
    100_000,
    (size) => ({ "main.tf": `variable "v" { default = [${times(size, (index) => `"é${index}"`)}] }\nnope {}\n` }),
  ],
  [
    "one .tf.json, resources",
    4000,
    (size) => ({
      "main.tf.json": JSON.stringify(
        {
          resource: {
            aws_x: Object.fromEntries(
              times(size, (index) => [`r${index}`, { name: "${var.a}-x", tags: { a: 1, b: [true] } }]),
            ),
          },
        },
        null,
        2,
      ),
    }),
  ],
  [
    "one module, blocks",
    20_000,
    (size) =>
      times(size / 100, (file) => [`f${file}.tf`, times(100, (index) => `variable "v${file}_${index}" {}\n`).join("")]),
  ],
  [
    "one root, calls",
    5000,
    (size) => ({
      "main.tf": times(size, (index) => call(`m${index}`, "./c")).join(""),
      "c/main.tf": requires(">= 5.0"),
    }),
  ],
  [
    "depth of calls",
    99,
    (size) => [
      ["main.tf", call("m", "./m0")],
      ...times(size, (index) => [
        `m${index}/main.tf`,
        requires(">= 5.0") + (index + 1 < size ? call("m", `../m${index + 1}`) : ""),
      ]),
    ],
  ],
  [
    "one provider, constraints",
    1000,
    (size) => [
      ["main.tf", requires("< 1.0") + times(size, (index) => call(`m${index}`, `./m${index}`)).join("")],
      ...times(size, (index) => [`m${index}/main.tf`, requires(`>= 1.${index}, != 2.${index}`)]),
    ],
  ],
  [
    "one file, diagnostics",
    10_000,
    (size) => ({ "main.tf": times(size, (index) => `variable "v${index}" { defualt = 1 }\n`).join("") }),
  ],
  ["state, resources", 10_000, (size) => ({ "main.tf": requires(">= 5.0"), "terraform.tfstate": state(size) })],
];

/** A folder with these files. If they have a `committed` part, that is its last commit. */
function treeOf(files) {
  const { committed, ...present } = Array.isArray(files) ? {} : files;
  if (!committed) return scratchTree(files);
  const cwd = scratchTree(committed);
  execSync("git init -q && git add . && git -c user.name=a -c user.email=a@a.test commit -qm a", { cwd });
  for (const [name, text] of Object.entries(present)) writeFileSync(join(cwd, name), text);
  return cwd;
}

function measure(files, args, program) {
  const cwd = treeOf(files);
  const runs = times(3, () => {
    const start = performance.now();
    const { status, output } = spawnSync(process.execPath, ["--import", REPORT_PEAK, join(PROJECT, program), ...args], {
      cwd,
      stdio: ["ignore", "ignore", "pipe", "pipe"],
      maxBuffer: 2 ** 30,
    });
    if (status > 1 || status === null || output[2].includes("    at "))
      throw new Error(`${args.join(" ")}: exit ${status}\n${output[2]}`);
    return { time: performance.now() - start, peak: Number(output[3]) / 1024 };
  });
  rmSync(cwd, { recursive: true });
  return `${median(runs.map(({ time }) => time)).toFixed(0)} ms, ${median(runs.map(({ peak }) => peak)).toFixed(0)} MiB`;
}

export function run() {
  for (const [name, size, make, args = ["check"], program = "dist/cli.js"] of AXES) {
    const at = (count) => `${count}: ${measure(make(count), args, program)}`;
    console.log(`${name}: ${at(size)}; ${at(size * 10)}`);
  }
}
