import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changeSince, type GitChange, Workspace } from "../../src/index.js";
import { repository } from "../support/git.js";
import { ENGINES, run } from "../support/programs.js";

const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.FUZZ_RUNS ?? 2) }, (_, index) => FIRST_SEED + index);
const ROOTS = ["envs/a", "envs/b"];
const NAMES = ["one", "two", "three", "four"];
const CHANGES_PER_REPOSITORY = 8;

/** Ways to spell a name. `N` stands for the name, and `I` for a number that keeps declarations apart. */
const SPELLINGS = [
  { expression: '"N"' },
  { expression: "local.nI", declares: 'locals { nI = lower(upper("N")) }' },
  { expression: "var.nI", declares: 'variable "nI" { default = "N" }' },
  { expression: "var.nI", declares: 'variable "nI" {}', file: ["ROOT/nI.auto.tfvars", 'nI = "N"'] },
  { expression: "var.nI", declares: 'variable "nI" {}', file: ["settings/NAME-nI.tfvars", 'nI = "N"'] },
  { expression: 'lookup({ default = "N", prod = "one" }, terraform.workspace, "two")' },
  { expression: 'yamldecode(file("../../conf/NAME-I.yaml")).name', file: ["conf/NAME-I.yaml", "name: N"] },
  { expression: "one([for k, on in { N = true, none = false } : k if on])" },
  { expression: "module.nI.out", declares: 'module "nI" {\n source = "../../modules/echo"\n in = "N"\n}' },
  { expression: "terraform_data.nI.input", declares: 'resource "terraform_data" "nI" { input = "N" }' },
];

/** Ways to bring a file into the plan. `X` stands for the expression of a name. */
const USES = [
  'output "oI" { value = file("../../data/${X}.txt") }',
  'output "oI" { value = filesha1(format("%s/../../data/%s.txt", path.root, X)) }',
  'output "oI" { value = fileexists(join("/", [dirname(dirname(path.cwd)), "data", "${X}.txt"])) }',
  'output "oI" { value = [for f in fileset("../../data", "${X}*") : file("../../data/${f}")] }',
  'output "oI" { value = templatefile("../../conf/outer.tpl", { name = X }) }',
  'output "oI" { value = file("../../linked/${X}.txt") }',
  'module "mI" {\n source = "../../modules/reader"\n names = [X]\n}',
  'data "terraform_remote_state" "sI" {\n backend = "local"\n config = { path = "../../states/${X}.json" }\n}\n' +
    'output "oI" { value = data.terraform_remote_state.sI.outputs }',
];

const state = (value) =>
  JSON.stringify({ version: 4, terraform_version: "1.0.0", outputs: { o: { value, type: "string" } }, resources: [] });

function generate(seed) {
  const read = fc.tuple(fc.constantFrom(...SPELLINGS), fc.constantFrom(...USES), fc.constantFrom(...NAMES));
  const [reads] = fc.sample(fc.array(read, { minLength: 6, maxLength: 6 }), { seed, numRuns: 1 });
  const files = {
    ".gitignore": ".terraform",
    "README.md": "",
    linked: { link: "data" },
    "conf/outer.tpl": '${file("../../data/${name}.txt")}',
    "modules/echo/main.tf": 'variable "in" {}\noutput "out" { value = var.in }\n',
    "modules/reader/main.tf":
      'variable "names" { type = set(string) }\nresource "terraform_data" "all" {\n for_each = var.names\n' +
      ' input = file("${path.module}/../../data/${each.key}.txt")\n}\n',
    ...Object.fromEntries(NAMES.map((name) => [`data/${name}.txt`, name])),
    ...Object.fromEntries(NAMES.map((name) => [`states/${name}.json`, state(name)])),
  };
  reads.forEach(([{ expression, declares = "", file }, use, name], index) => {
    const root = ROOTS[index % ROOTS.length];
    const words = { ROOT: root, NAME: root.split("/")[1], N: name, I: index };
    const fill = (text) => text.replace(/ROOT|NAME|N|I/g, (word) => words[word]);
    files[`${root}/read${index}.tf`] = fill(`${declares}\n${use.replace("X", () => expression)}\n`);
    if (file) files[fill(file[0])] = fill(file[1]);
  });
  return files;
}

/** Changes a file so that whatever holds its content changes too. */
function change(path, isDeleted) {
  if (isDeleted) rmSync(path);
  else if (path.endsWith(".tf")) appendFileSync(path, 'resource "terraform_data" "added" {}\n');
  else if (path.endsWith(".json")) writeFileSync(path, state("changed"));
  else if (/\.(?:tfvars|yaml)$/.test(path)) {
    const next = (name) => NAMES[(NAMES.indexOf(name) + 1) % NAMES.length];
    writeFileSync(path, readFileSync(path, "utf8").replace(/one|two|three|four/, next));
  } else appendFileSync(path, "changed");
}

describe.each(ENGINES)("$engine", ({ engine, program }) => {
  /** The lines of a root's plan that are the same from run to run. */
  async function planOf(top, root) {
    const prefix = `${root.split("/")[1]}-`;
    const settings = readdirSync(join(top, "settings")).filter((name) => name.startsWith(prefix));
    const args = ["plan", "-no-color", "-input=false", ...settings.map((name) => `-var-file=../../settings/${name}`)];
    const { status, stdout } = await run(program, args, { cwd: join(top, root) });
    return { status, lines: stdout.split("\n").filter((line) => !/Reading|Read complete/.test(line)) };
  }

  test.each(SEEDS)("no root whose plan changes is missed, with seed %i", { timeout: 120_000 }, async (seed) => {
    const files = generate(seed);
    const top = repository({ ...files, "settings/.keep": "" });
    for (const root of ROOTS) await run(program, ["get"], { cwd: join(top, root) });
    const plans = await Promise.all(ROOTS.map((root) => planOf(top, root)));
    expect(plans).toMatchObject(ROOTS.map(() => ({ status: 0 })));

    const names = Object.keys(files).filter((name) => name.includes("/") && !name.endsWith(".tf"));
    const edits = fc.tuple(fc.constantFrom(...names, "modules/reader/main.tf"), fc.boolean());
    let reached = 0;
    let spared = 0;
    for (const [name, isDeleted] of fc.sample(edits, { seed, numRuns: CHANGES_PER_REPOSITORY })) {
      change(join(top, name), isDeleted);
      const { paths, before } = changeSince("HEAD", top) as GitChange;
      const listed = new Workspace(top, { engine, env: {} }).affected(paths, { before }).roots;
      const unlisted = ROOTS.filter((root) => !listed.some(({ directory }) => directory === join(top, root)));
      for (const root of unlisted)
        expect(await planOf(top, root), `${root}, ${name}`).toEqual(plans[ROOTS.indexOf(root)]);
      reached += listed.length;
      spared += unlisted.length;
      writeFileSync(join(top, name), files[name]);
    }
    // Listing every root, or none, would prove nothing.
    expect(Math.min(reached, spared)).toBeGreaterThan(0);
  });
});
