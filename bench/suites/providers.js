// `tftree providers` against the engines. Each FOLDER is copied, since the engines write into it.
import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import glob from "fast-glob";
import { loadConfig } from "../../dist/index.js";
import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const ENGINES = ["terraform", "tofu"];
/** A loop over more folders than this would take the engines many minutes. */
const MOST_FOLDERS = 200;

function engines(label, command, cwd, prepare) {
  return ENGINES.map((engine) => ({
    label: `${engine} ${label}`,
    needs: engine,
    prepare: () => prepare(engine),
    run: shell(command.replaceAll("ENGINE", engine), { cwd }),
  }));
}

function forget(roots) {
  for (const root of roots) rmSync(join(root, ".terraform"), { recursive: true, force: true });
}

async function oneRoot(name, cwd) {
  const ours = { run: shell(`exec ${TFTREE} providers`, { cwd }), prepare: () => forget([cwd]) };
  await compare({
    name: `providers on ${name}`,
    ours,
    peers: engines("get && providers", "ENGINE get && ENGINE providers", cwd, () => forget([cwd])),
  });
  await compare({
    name: "  the same, initialised",
    ours,
    peers: engines("providers", "exec ENGINE providers", cwd, (engine) => shell(`${engine} get`, { cwd })()),
  });
}

/** The engines can load a folder offline only if all its modules are local. */
function isLocal(folder) {
  const { valid, complete } = loadConfig(folder);
  return valid && complete;
}

async function everyFolder(name, cwd) {
  const all = new Set(glob.sync("**/*.tf", { cwd, followSymbolicLinks: false }).map(dirname));
  const folders = [...all].sort().filter((folder) => isLocal(join(cwd, folder)));
  if (folders.length < 2 || folders.length > MOST_FOLDERS) return;
  const words = folders.map((folder) => `'${folder.replaceAll("'", "'\\''")}'`).join(" ");
  const loop = `for folder in ${words}; do (cd "$folder" && ENGINE get && ENGINE providers); done; true`;
  const prepare = () => forget(folders.map((folder) => join(cwd, folder)));
  await compare({
    name: `providers on all ${folders.length} folders of ${name}`,
    ours: { run: shell(`exec ${TFTREE} providers ${words}`, { cwd }), prepare },
    peers: engines("in a loop", loop, cwd, prepare),
  });
}

export async function run({ folders }) {
  await compare({
    name: "Node's start, with an empty ES module",
    ours: { run: shell(`exec "${process.execPath}" empty.mjs`, { cwd: scratchTree({ "empty.mjs": "" }) }) },
    peers: [],
  });
  const generated = scratchTree(repository(40));
  await oneRoot("a generated root", join(generated, "roots/r0"));
  await everyFolder("a generated repository", generated);
  for (const folder of folders) {
    const copy = scratchTree();
    cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== ".git" });
    const root = ["examples/complete", "."].find(
      (candidate) => existsSync(join(copy, candidate)) && isLocal(join(copy, candidate)),
    );
    if (root) await oneRoot(join(basename(folder), root), join(copy, root));
    await everyFolder(basename(folder), copy);
  }
}
