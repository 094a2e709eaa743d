// Locking and schema checks, with the real null and aws providers from `plugins/` beside the engine's `bin/`.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { currentPlatform } from "../../dist/plugins.js";
import { startRegistry } from "../../dist/testing.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const BIN = (process.env.PATH ?? "").split(delimiter).find((folder) => existsSync(join(folder, "terraform")));
const MIRROR = join(BIN ?? "", "../plugins");
const PLATFORMS = ["linux_amd64", "linux_arm64", "darwin_arm64"];
const ROOTS = Array.from({ length: 20 }, (_, index) => `r${index}`);

function packageOf(type) {
  const folder = join(MIRROR, "registry.terraform.io/hashicorp", type);
  if (BIN && existsSync(folder)) return join(folder, readdirSync(folder)[0], currentPlatform());
  console.log(`Skipped: terraform and the ${type} provider must be installed.`);
  return undefined;
}

async function lock(folder) {
  const program = readFileSync(join(folder, readdirSync(folder)[0]));
  const packages = PLATFORMS.map((platform) => [platform, { "terraform-provider-null": program, PLATFORM: platform }]);
  const registry = await startRegistry();
  registry.addProvider("hashicorp/null", "3.0.0", { packages: Object.fromEntries(packages) });
  const cwd = scratchTree(ROOTS.map((root) => [`${root}/main.tf`, 'resource "null_resource" "a" {}\n']));
  const where = { cwd, env: registry.env };
  const prepare = () => {
    for (const path of [registry.env.TFTREE_CACHE_DIR, ...ROOTS.map((root) => join(cwd, root, ".terraform.lock.hcl"))])
      rmSync(path, { recursive: true, force: true });
  };
  const flags = (dashes) => PLATFORMS.map((platform) => `${dashes}platform=${platform}`).join(" ");
  for (const roots of [ROOTS, ROOTS.slice(0, 1)]) {
    const loop = `for root in ${roots.join(" ")}; do terraform -chdir=$root providers lock ${flags("-")} || exit 1; done`;
    await compare({
      name: `lock, ${roots.length} of 20 roots, 3 platforms`,
      target: roots.length > 1 ? 10 : undefined,
      ours: { prepare, run: shell(`${TFTREE} lock ${roots.join(" ")} ${flags("--")}`, where) },
      peers: [{ label: "terraform providers lock", prepare, run: shell(loop, where) }],
    });
  }
  await registry.close();
}

const network = (index) => `resource "aws_vpc" "n${index}" {
  cidr_block = "10.${index}.0.0/16"
  tags       = { Name = "n${index}" }
}

resource "aws_security_group" "n${index}" {
  vpc_id = aws_vpc.n${index}.id

  dynamic "ingress" {
    for_each = [80, 443]
    content {
      from_port = ingress.value
      to_port   = ingress.value
      protocol  = "tcp"
    }
  }
}
`;

async function schemas(name, cwd) {
  const where = { cwd, env: { TFTREE_CACHE_DIR: scratchTree() } };
  const ready = await shell(`terraform init -backend=false -plugin-dir="${MIRROR}" && ${TFTREE} schemas`, where)().then(
    () => true,
    () => console.log(`${name}: skipped, since it needs more than the installed providers.`),
  );
  if (!ready) return;
  await compare({
    name: `check --schemas, cached, ${name}`,
    target: 2,
    ours: { run: shell(`${TFTREE} check --schemas`, where) },
    peers: [{ label: "terraform validate", run: shell("terraform validate", where) }],
  });
}

export async function run({ folders }) {
  const nullPackage = packageOf("null");
  if (nullPackage) await lock(nullPackage);
  if (!packageOf("aws")) return;
  await schemas("40 aws resources", scratchTree({ "main.tf": ROOTS.map((_, index) => network(index)).join("\n") }));
  for (const folder of folders.filter((path) => readdirSync(path).some((name) => name.endsWith(".tf")))) {
    const copy = scratchTree();
    cpSync(folder, copy, { recursive: true });
    await schemas(basename(folder), copy);
  }
}
