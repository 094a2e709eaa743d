import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deploymentDiagnostics } from "../../src/checks/rules/values/loading.js";
import { check, instancesOf, loadDeployment, MemoryFileSystem, Workspace } from "../../src/index.js";

const SETTINGS = { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 30) };
const TIMEOUT = { timeout: SETTINGS.numRuns * 500 };

const ROOTS = ["app", "db", "app/inner", "team/web"];
const FOLDERS = [
  "",
  "envs/",
  "envs/prod/",
  "envs/dev/",
  "team/vars/",
  "examples/",
  ...ROOTS.flatMap((root) => [`${root}/`, `${root}/envs/`]),
];
const NAMES = ["dev", "prod", "common", "secrets", "terraform", "x.auto", "example", "app", "db", "acme"];
const VARIABLES = ["a", "b", "c"];
const PROJECTS = [
  "",
  'roots "app" { workspaces = ["dev", "prod"] }',
  'roots "db" {\n deployments = ["dev", "prod"]\n var_files = ["envs/${deployment}.tfvars"]\n}',
];

function rootText(names, fallback) {
  const blocks = names.map(
    (name) => `variable "${name}" {
      type = number
      ${fallback}
    }
    resource "terraform_data" "${name}" { input = [1, 2][var.${name}] }`,
  );
  return `terraform {\n backend "local" {}\n}\noutput "w" { value = { dev = 1 }[terraform.workspace] }\n${blocks.join("\n")}\n`;
}

const someVariables = fc.subarray(VARIABLES, { minLength: 1 });
const roots = fc.tuple(someVariables, fc.constantFrom("", "default = 0", "default = 9"));
const tfvars = fc.tuple(
  fc.constantFrom(...FOLDERS),
  fc.constantFrom(...NAMES),
  someVariables,
  fc.constantFrom("1", "1", "7", '"x"'),
);
const repositories = fc
  .tuple(
    fc.tuple(...ROOTS.map(() => roots)),
    fc.array(tfvars, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...PROJECTS),
  )
  .map(([modules, files, project]) => ({
    "/r/.git/HEAD": "",
    "/r/.tftree.hcl": project,
    ...Object.fromEntries(
      modules.map(([names, fallback], index) => [`/r/${ROOTS[index]}/main.tf`, rootText(names, fallback)]),
    ),
    ...Object.fromEntries(
      files.map(([folder, name, names, value]) => [
        `/r/${folder}${name}.tfvars`,
        names.map((item) => `${item} = ${value}\n`).join(""),
      ]),
    ),
  }));

const open = (files) => new Workspace("/r", { env: {}, fileSystem: new MemoryFileSystem(files) });
const placeOf = ({ code, range }) => `${code} ${range?.source.filename}:${range?.source.position(range.start).line}`;

/** What check finds, by root and deployment. */
function findingsOf(workspace) {
  const found = new Map<string, string[]>();
  for (const item of check(workspace.roots(), { loader: workspace.loader }).diagnostics) {
    for (const { root, deployment } of item.deployments ?? []) {
      const key = `${relative("/r", root)} ${deployment}`;
      found.set(key, [...(found.get(key) ?? []), `${item.severity} ${placeOf(item)}`]);
    }
  }
  return found;
}

test("an edit that changes what check finds in a deployment makes affected list it", TIMEOUT, () => {
  const property = fc.property(repositories, (files) => {
    const before = findingsOf(open(files));
    for (const path of Object.keys(files).filter((name) => name.endsWith(".tfvars"))) {
      const workspace = open({
        ...files,
        [path]: files[path].replace(/= .*/g, (old) => (old === "= 1" ? "= []" : "= 1")),
      });
      const after = findingsOf(workspace);
      const differing = [...before.keys(), ...after.keys()].filter(
        (key) => `${before.get(key)}` !== `${after.get(key)}`,
      );
      for (const options of [{}, { before: new MemoryFileSystem(files) }]) {
        const listed = workspace
          .affected([path], options)
          .roots.flatMap(({ directory, plans }) => plans.map(({ name }) => `${relative("/r", directory)} ${name}`));
        expect(listed, path).toEqual(expect.arrayContaining(differing));
      }
    }
  });
  fc.assert(property, SETTINGS);
});

test("check calls no default an error if affected says that a file which sets it feeds the deployment", TIMEOUT, () => {
  const property = fc.property(repositories, (files) => {
    const workspace = open(files);
    const found = findingsOf(workspace);
    for (const path of Object.keys(files).filter((name) => /\.tfvars$/.test(name))) {
      const isGood = (name) => files[path].includes(`${name} = 1`);
      for (const { directory, plans } of workspace.affected([path]).roots) {
        const lines = files[`${directory}/main.tf`].split("\n");
        for (const plan of plans) {
          const given = loadDeployment(workspace.loader.root(directory), plan).config.inputs.variables;
          // A file in the folder of a root that names its files is listed as any other file there.
          if (plan.inputs.some(({ evidence }) => evidence.kind === "project-file")) continue;
          for (const name of VARIABLES.filter((item) => isGood(item) && !given.has(item))) {
            const line = lines.findIndex((text) => text.includes(`[var.${name}]`)) + 1;
            const findings = found.get(`${relative("/r", directory)} ${plan.name}`) ?? [];
            expect(findings, path).not.toContain(`error invalid-index ${directory}/main.tf:${line}`);
          }
        }
      }
    }
  });
  fc.assert(property, SETTINGS);
});

test("an error that resources gives for a deployment is one that check gives", TIMEOUT, () => {
  let compared = 0;
  const property = fc.property(repositories, (files) => {
    const workspace = open(files);
    const found = findingsOf(workspace);
    for (const root of workspace.roots()) {
      for (const deployment of root.deployments()) {
        const plan = loadDeployment(root, deployment);
        const errors = deploymentDiagnostics(plan, instancesOf(plan).diagnostics()).filter(
          ({ severity }) => severity === "error",
        );
        const ofCheck = found.get(`${relative("/r", root.directory)} ${deployment.name}`) ?? [];
        expect(ofCheck).toEqual(expect.arrayContaining(errors.map((item) => `error ${placeOf(item)}`)));
        compared += errors.length;
      }
    }
  });
  fc.assert(property, SETTINGS);
  expect(compared).toBeGreaterThan(0);
});

test("checking deployments together finds what checking each alone does", TIMEOUT, () => {
  const names = ["w", "x", "y", "z"];
  const operand = (...more) => fc.constantFrom("0", "1", "2", "var.a", "var.b", "length(terraform.workspace)", ...more);
  const pick = (text) => `[0, 1][${text}]`;
  const module = fc.tuple(operand(), operand("local.l"), operand("local.l"), operand("local.l")).map(
    ([local, count, input, output]) => `variable "a" { type = number }
      variable "b" { default = 1 }
      locals { l = ${local} }
      resource "terraform_data" "r" {
        count = ${count}
        input = ${pick(input)}
      }
      output "o" { value = ${pick(output)} }\n`,
  );
  const call = fc.tuple(operand(), operand("local.l"), operand()).map(
    ([count, a, b]) => `module "m" {\n source = "./m"\n count = ${count}\n a = ${a}\n b = ${b}\n}
      output "p" { value = [for m in module.m : ${pick("m.o + 1")}] }\n`,
  );
  const values = fc.array(fc.constantFrom("a = 0", "a = 1", "a = 2", 'a = "x"', "a = 1\nb = 2"), {
    minLength: 4,
    maxLength: 4,
  });
  const property = fc.property(
    module,
    call,
    module,
    call,
    module,
    values,
    (top, first, middle, second, last, texts) => {
      const fileSystem = new MemoryFileSystem({
        "/r/.tftree.hcl": `roots "." {\n workspaces = ${JSON.stringify(names)}\n var_files = ["\${deployment}.tfvars"]\n}`,
        "/r/main.tf": top + first,
        "/r/m/main.tf": middle + second,
        "/r/m/m/main.tf": last,
        ...Object.fromEntries(names.map((name, index) => [`/r/${name}.tfvars`, texts[index]])),
      });
      const found = (deployments) =>
        check("/r", { env: {}, fileSystem, deployments }).diagnostics.flatMap((item) =>
          (item.deployments?.map(({ deployment }) => deployment) ?? deployments).map(
            (name) => `${name} ${placeOf(item)}`,
          ),
        );
      expect(new Set(found(names))).toEqual(new Set(names.flatMap((name) => found([name]))));
    },
  );
  fc.assert(property, SETTINGS);
});
