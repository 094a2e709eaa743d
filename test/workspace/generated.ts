import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import fc from "fast-check";
import { isWithin, upwards } from "../../src/util/paths.js";
import { BACKEND, call, EMPTY, testRun } from "../support/code.js";
import { writeTree } from "../support/folders.js";

// Few names, so that edits, calls and links keep meeting each other.
const FOLDERS = ["a", "b", "a/in", "lib/m", "lib/n", "lib/n/in", "alias", "data"];
const folder = fc.constantFrom(...FOLDERS);
const from = (start, target) => `./${posix.relative(start, target)}`;

const block = fc.tuple(fc.nat(7), folder, fc.constantFrom("p", "q"));
function blockText(at, [kind, target, name]) {
  if (kind < 3) return call(from(at, target), name);
  return [
    call("${local.base}/${var.target}", name),
    call('${trimspace(file("${path.module}/${local.base}/data/source.txt"))}', name),
    call("example/remote/aws", "remote"),
    BACKEND,
    name === "p" ? 'module "broken" {' : `terraform {\n  required_version = ">= 1.${target.length}"\n}\n`,
  ][kind - 3];
}

function configuration(at, blocks) {
  const header = `variable "target" {\n  default = "lib/m"\n}\nlocals {\n  base = "${from(at, ".")}"\n}\n`;
  return header + blocks.map((item) => blockText(at, item)).join("");
}

const moduleFile = (at, name) =>
  fc.array(block, { maxLength: 2 }).map((blocks) => [`${at}/${name}`, configuration(at, blocks)]);

function fileIn(at) {
  const manifest = (target) =>
    JSON.stringify({
      Modules: [{ Key: "remote", Source: "example/remote/aws", Version: "1.0.0", Dir: `.terraform/modules/${target}` }],
    });
  return fc.oneof(
    { weight: 3, arbitrary: moduleFile(at, "main.tf") },
    moduleFile(at, "main.tofu"),
    folder.map((target) => [`${at}/terraform.tfvars`, `target = "${target}"`]),
    folder.map((target) => ["data/source.txt", `../${target}`]),
    folder.map((target) => [`${at}/tests/a.tftest.hcl`, testRun(from(at, target))]),
    folder.map((target) => [at, { link: from(dirname(at), target) }]),
    folder.map((target) => [`${at}/shared.tf`, { link: from(at, `${target}/shared.tf`) }]),
    folder.map((target) => [`${at}/shared.tf`, `output "o" {\n  value = "${target}"\n}\n`]),
    folder.map((target) => [`${at}/terraform.tfvars`, { link: from(at, `${target}/terraform.tfvars`) }]),
    fc.constantFrom(
      [`${at}/.terraform.lock.hcl`, ""],
      [`${at}/.opentofu-version`, "1.11.5"],
      [`${at}/.gitignore`, "in/"],
      [`${at}/.terraform/modules/modules.json`, manifest("one")],
      [`${at}/.terraform/modules/modules.json`, manifest("two")],
      [`${at}/.terraform/modules/one/main.tf`, EMPTY],
    ),
  );
}

const file = folder.chain(fileIn);
const path = fc.oneof(
  folder,
  file.map(([name]) => name),
);

export const repositories = fc
  .tuple(
    fc.tuple(...["a", "b", "lib/m", "lib/n"].map((at) => moduleFile(at, "main.tf"))),
    fc.array(file, { minLength: 4, maxLength: 14 }),
    fc.constantFrom(undefined, "opentofu"),
  )
  .map(([modules, files, engine]) => ({
    options: { engine, env: {} },
    setUp: [[".git/HEAD", ""], ...modules, ...files].map((write) => ({ write })),
  }));

export const edits = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: file }) },
  fc.record({ remove: path }),
  fc.record({ rename: fc.tuple(folder, folder) }),
);

/** An edit that the tree has no room for, such as a file below a dead link, gets as far as it can. */
export function apply(top, { write, remove, rename }) {
  // A link that was moved may lead out of the tree.
  const leavesTree = (name) =>
    [...upwards(dirname(join(top, name)))].some(
      (item) => isWithin(item, top) && existsSync(item) && !isWithin(realpathSync(item), top),
    );
  if ((rename ?? [write?.[0] ?? remove]).some(leavesTree)) return;
  try {
    rmSync(join(top, write?.[0] ?? remove ?? rename[1]), { recursive: true, force: true });
    if (write) writeTree(top, Object.fromEntries([write]));
    if (rename) renameSync(join(top, rename[0]), join(top, rename[1]));
  } catch (thrown) {
    if (!thrown.syscall) throw thrown;
  }
}

/** Every file, link and folder, by absolute path. */
export function scan(top, found = new Map()) {
  for (const name of readdirSync(top)) {
    const item = join(top, name);
    const stats = lstatSync(item);
    if (stats.isDirectory()) scan(item, found.set(item, "folder"));
    else found.set(item, stats.isSymbolicLink() ? `link ${readlinkSync(item)}` : `file ${readFileSync(item)}`);
  }
  return found;
}

export function differences(before, after) {
  return [...new Set([...before.keys(), ...after.keys()])].filter((item) => before.get(item) !== after.get(item));
}

/** All that was loaded for a root, as plain data. */
export function describeTree({ config, engine }) {
  const texts = (files) => files.map(({ source }) => [source.filename, source.text]);
  const nodes = config.withTests().map(({ address, status, source, module, tests }) => ({
    address,
    status,
    source: source?.normalized,
    directory: module.directory,
    files: texts(module.files),
    tests: texts(tests.map((item) => item.file)),
  }));
  return { engine, nodes };
}
