// `tftree providers` against the engines. Each FOLDER is copied, since the engines write into it.
import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import glob from "fast-glob";
import { Loader, loadConfig } from "../../dist/index.js";
import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const ENGINES = ["terraform", "tofu"];
/** A loop over more folders than this would take the engines many minutes. */
const MAX_FOLDERS = 200;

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

/** What no program on Node can beat: starting, and reading the files of these roots. */
async function floor(roots) {
  const loader = new Loader();
  const modules = roots.flatMap((root) =>
    loader
      .loadConfig(root)
      .config.withTests()
      .map(({ module }) => module),
  );
  const paths = new Set(modules.flatMap(({ files }) => files.map(({ source }) => source.filename)));
  const script = `import { readFileSync } from "node:fs";\nfor (const path of ${JSON.stringify([...paths])}) readFileSync(path, "utf8");`;
  const run = shell(`exec "${process.execPath}" read.mjs`, { cwd: scratchTree({ "read.mjs": script }) });
  await compare({ name: `  the floor, ${paths.size} files`, ours: { run }, peers: [] });
}

async function oneRoot(name, cwd) {
  const ours = { run: shell(`exec ${TFTREE} providers`, { cwd }), prepare: () => forget([cwd]) };
  await compare({
    name: `providers on ${name}`,
    target: 2.5,
    ours,
    peers: engines("get && providers", "ENGINE get && ENGINE providers", cwd, () => forget([cwd])),
  });
  await compare({
    name: "  the same, initialised",
    ours,
    peers: engines("providers", "exec ENGINE providers", cwd, (engine) => shell(`${engine} get`, { cwd })()),
  });
  await floor([cwd]);
}

/** The engines can load a folder offline only if all its modules are local. */
function isLocal(folder) {
  const { valid, complete } = loadConfig(folder);
  return valid && complete;
}

async function everyFolder(name, cwd) {
  const all = new Set(glob.sync("**/*.tf", { cwd, followSymbolicLinks: false }).map(dirname));
  const folders = [...all].sort().filter((folder) => isLocal(join(cwd, folder)));
  if (folders.length < 2 || folders.length > MAX_FOLDERS) return;
  const words = folders.map((folder) => `'${folder.replaceAll("'", "'\\''")}'`).join(" ");
  const loop = `for folder in ${words}; do (cd "$folder" && ENGINE get && ENGINE providers); done; true`;
  const prepare = () => forget(folders.map((folder) => join(cwd, folder)));
  await compare({
    name: `providers on all ${folders.length} folders of ${name}`,
    ours: { run: shell(`exec ${TFTREE} providers ${words}`, { cwd }), prepare },
    peers: engines("in a loop", loop, cwd, prepare),
  });
  await floor(folders.map((folder) => join(cwd, folder)));
}

export async function run({ folders }) {
  // With a backend, the engines would want an init.
  const generated = scratchTree([...repository(40)].filter(([path]) => !path.endsWith("backend.tf")));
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
