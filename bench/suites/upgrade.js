// `tftree upgrade` beside a loop of `terraform init -upgrade`, against the loopback registry with 50 ms of latency.
import { randomBytes } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import { startRegistry } from "../../dist/testing.js";
import { moduleFiles, seeded } from "../generate.js";
import { compare, median, scratchTree, shell, TFTREE } from "../harness.js";

const MODULES = 10;
const CALLS = 3;
/** Small for a provider, which favours the engine: it fetches the package again for each root. */
const PACKAGE_BYTES = 4 * 2 ** 20;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const requires = (version) =>
  `terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws", version = "${version}" }\n  }\n}\n`;
const call = (name, source, more = "") => `module "${name}" {\n  source = "${source}"\n${more}}\n`;

async function publish() {
  const registry = await startRegistry({ latency: 50 });
  const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
  for (const version of ["5.0.0", "6.0.0"]) {
    const files = { [`terraform-provider-aws_v${version}`]: randomBytes(PACKAGE_BYTES) };
    registry.addProvider("hashicorp/aws", version, { packages: { [platform]: files } });
  }
  const releases = { "1.0.0": "~> 5.0", "1.1.0": "~> 5.0", "2.0.0": ">= 6.0", "2.1.0": ">= 6.0" };
  for (let index = 0; index < MODULES; index++) {
    const files = moduleFiles(seeded(index + 1));
    const main = files["main.tf"].replace(/resource "[a-z]+_/g, 'resource "aws_');
    for (const [version, aws] of Object.entries(releases))
      registry.addModule(`acme/m${index}/aws`, version, { ...files, "main.tf": main, "versions.tf": requires(aws) });
  }
  return registry;
}

/** Locked roots that each call a shared module and some registry modules, all of which rule out aws 6. */
async function lockedRepository(count, env) {
  const remoteCall = (root, index) =>
    call(`m${index}`, `acme/m${(root + index) % MODULES}/aws`, '  version = "1.0.0"\n');
  const textOf = (root) =>
    requires("~> 5.0") +
    call("shared", "../../modules/shared") +
    times(CALLS, (index) => remoteCall(root, index)).join("");
  const cwd = scratchTree([
    ["modules/shared/main.tf", requires("< 6.0")],
    ...times(count, (root) => [`live/r${root}/main.tf`, textOf(root)]),
  ]);
  await shell(`${TFTREE} lock -r --fetch`, { cwd, env })();
  return cwd;
}

/** Roots in a row, each of which shares a module with the next, so that one source travels through them all. */
function chain(count) {
  return scratchTree([
    ["m0/main.tf", 'terraform {\n  required_providers {\n    dd = { source = "acme/dd" }\n  }\n}\n'],
    ...times(count, (index) => [`m${index + 1}/main.tf`, 'resource "dd_x" "a" {}\n']),
    ...times(count, (index) => [`r${index}/main.tf`, call("a", `../m${index}`) + call("b", `../m${index + 1}`)]),
  ]);
}

async function timeOf(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

async function growth(name, size, jobOf) {
  const figures = [];
  for (const count of [size, size * 10]) {
    const job = await jobOf(count);
    figures.push(`${count}: ${median([await timeOf(job), await timeOf(job), await timeOf(job)]).toFixed(0)} ms`);
  }
  console.log(`${name}: ${figures.join("; ")}`);
}

export async function run() {
  const registry = await publish();
  const { env } = registry;
  try {
    const original = await lockedRepository(20, env);
    const cwd = scratchTree();
    const upgrade = shell(`${TFTREE} upgrade aws@6 -r`, { cwd, env });
    const reset = () => cpSync(original, cwd, { recursive: true });
    const resetAll = () => {
      reset();
      rmSync(env.TFTREE_CACHE_DIR, { recursive: true, force: true });
    };
    // The engine makes no edits, so it gets the edited files. Its loop is slow, and one timing serves both comparisons.
    let loopTime;
    const loop = async () => {
      reset();
      await upgrade();
      const copy = scratchTree();
      cpSync(cwd, copy, { recursive: true });
      return timeOf(
        shell("for root in live/*; do terraform -chdir=$root init -upgrade || exit; done", { cwd: copy, env }),
      );
    };
    const peers = [
      { label: "terraform init -upgrade", needs: "terraform", run: async () => (loopTime ??= await loop()) },
    ];
    await compare({
      name: "upgrade, 20 roots, empty cache",
      target: 10,
      ours: { prepare: resetAll, run: upgrade },
      peers,
    });
    await compare({ name: "upgrade, 20 roots, warm cache", target: 10, ours: { prepare: reset, run: upgrade }, peers });
    await growth("upgrade --dry-run, roots", 20, async (count) =>
      shell(`${TFTREE} upgrade aws@6 -r --dry-run`, { cwd: await lockedRepository(count, env), env }),
    );
    await growth("check --dry-run, roots chained by shared modules", 50, (count) =>
      shell(`${TFTREE} check -r --dry-run`, { cwd: chain(count), accept: [0, 1] }),
    );
  } finally {
    await registry.close();
  }
}
