// How well forgotten moves are found. It takes the `moved` blocks out of the commits that added them, and compares the
// suggestions with the moves that those blocks made. After a build:
//
//   git -C REPOSITORY log --no-merges --format=%H -G'^moved \{' | node bench/moved-history.js REPOSITORY [WORKSPACE]
//
// In WORKSPACE, "{}" stands for the name of the root's folder.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { compareInstances, instancesOf, loadConfig, MemoryFileSystem } from "../dist/index.mjs";

const [repository, workspace = "default"] = process.argv.slice(2);
const git = (args, input) => execFileSync("git", ["-C", repository, ...args], { input, maxBuffer: 2 ** 30 });
const lines = (...args) => git(args).toString().split("\n").filter(Boolean);
const MOVED_BLOCK = /^moved \{\r?\n.*?^\}/gms;

/** The texts below a folder at a commit, and below the local modules that it calls. */
function filesAt(commit, folder) {
  const files = new Map();
  const folders = new Set([folder]);
  for (const next of folders) {
    const paths = lines("ls-tree", "-r", "--name-only", commit, "--", next).filter(
      (path) => /\.(tf|tfvars|json|ya?ml|tpl|tftpl)$/.test(path) && !files.has(path),
    );
    const output = git(
      ["cat-file", "--batch", "--follow-symlinks"],
      paths.map((path) => `${commit}:${path}\n`).join(""),
    );
    let offset = 0;
    for (const path of paths) {
      const start = output.indexOf("\n", offset) + 1;
      const size = Number(output.toString("utf8", offset, start).split(" ").at(-1));
      const text = output.toString("utf8", start, start + size);
      offset = start + size + 1;
      files.set(path, text);
      for (const [, source] of text.matchAll(/^\s*source\s*=\s*"(\.\.\/[^"$]*)"/gm)) {
        const called = join(dirname(path), source);
        if (!called.startsWith("..")) folders.add(called);
      }
    }
  }
  return files;
}

function instancesIn(files, folder, edit = (text) => text) {
  const fileSystem = new MemoryFileSystem(
    Object.fromEntries([...files].map(([path, text]) => [`/r/${path}`, edit(text)])),
  );
  const env = { TF_WORKSPACE: workspace.replace("{}", basename(folder)) };
  return instancesOf(loadConfig(`/r/${folder}`, { fileSystem, env }));
}

const totals = { commits: 0, moves: 0, found: 0, wrong: 0, unasked: 0 };

function measure(commit, folder) {
  const [former, present] = [filesAt(`${commit}^`, folder), filesAt(commit, folder)];
  const older = new Set([...former.values()].flatMap((text) => text.match(MOVED_BLOCK) ?? []));
  const stripped = (text) => text.replace(MOVED_BLOCK, (block) => (older.has(block) ? block : ""));
  const before = instancesIn(former, folder);
  const written = compareInstances(before, instancesIn(present, folder));
  const forgotten = compareInstances(before, instancesIn(present, folder, stripped));

  const deleted = new Map(
    forgotten.changes.filter(({ action }) => action === "delete").map((one) => [one.before.address, one.address]),
  );
  const moves = written.changes.filter(
    ({ action, previousAddress }) => action === "move" && deleted.has(previousAddress),
  );
  const truth = new Map(moves.map(({ previousAddress, address }) => [deleted.get(previousAddress), address]));
  const targets = new Set(truth.values());
  const suggested = new Map(forgotten.suggestedMoves.map(({ from, to }) => [from, to]));
  const note = (word, from, to) => console.log(`${word} ${commit.slice(0, 9)} ${folder} ${from} ${to}`);
  for (const [from, to] of truth) {
    totals.moves++;
    if (suggested.get(from) === to) totals.found++;
    else note("missed", from, to);
  }
  for (const [from, to] of suggested) {
    if (truth.get(from) === to) continue;
    // Where the commit has no block for either end, its author may have forgotten one too.
    const word = truth.has(from) || targets.has(to) ? "wrong" : "unasked";
    totals[word]++;
    note(word, from, to);
  }
  return truth.size;
}

for (const commit of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const paths = lines("show", "--format=", "--name-only", "--diff-filter=AM", "-G^moved \\{", commit, "--", "*.tf");
  const counts = [...new Set(paths.map(dirname))].map((folder) => measure(commit, folder));
  if (counts.some(Boolean)) totals.commits++;
}
console.log(totals);
