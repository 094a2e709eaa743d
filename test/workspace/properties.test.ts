import { lstatSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig, Workspace } from "../../src/index.js";
import { tempTree } from "../support/folders.js";
import { apply, describeTree, differences, edits, repositories, scan } from "./generated.js";

const SETTINGS = { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 30) };
const TIMEOUT = SETTINGS.numRuns * 500;

function create({ setUp }) {
  // Moved links may point a few levels up, and must still land in a folder of this test.
  const top = join(tempTree({ "1/2/3/4/5/6/.keep": "" }), "1/2/3/4/5/6");
  for (const edit of setUp) apply(top, edit);
  return top;
}

function describeWorkspace(workspace) {
  const trees = workspace.loadRoots().map((root) => ({
    ...describeTree(root),
    complete: root.complete,
    diagnostics: root.diagnostics.map(({ code, detail, range }) => [
      code,
      detail,
      range?.source.filename,
      range?.start,
    ]),
  }));
  const affected = workspace.affected([join(workspace.directories[0], "lib/m/main.tf")]).roots;
  return {
    folders: workspace.folders(),
    roots: workspace.roots().map(({ directory, reason, engine }) => ({ directory, reason, engine })),
    entries: workspace.entryPoints(),
    affected: affected.map(({ directory }) => directory),
    trees,
  };
}

test("an edit that changes a root's tree makes `affected` list that root", { timeout: TIMEOUT }, () => {
  let traced = 0;
  const property = fc.property(repositories, fc.array(edits, { minLength: 3, maxLength: 6 }), (repository, steps) => {
    const { options } = repository;
    const top = create(repository);
    for (const edit of steps) {
      const before = scan(top);
      const trees = new Map(
        new Workspace(top, options).loadRoots().map((root) => [root.directory, describeTree(root)]),
      );
      apply(top, edit);
      const after = scan(top);
      // Like Git, it is told of files and links, not of folders.
      const changed = differences(before, after).filter((path) =>
        [before, after].some((state) => state.has(path) && state.get(path) !== "folder"),
      );
      if (changed.length === 0) continue;
      const workspace = new Workspace(top, options);
      const listed = new Map(workspace.affected(changed).roots.map((root) => [root.directory, root]));
      for (const root of workspace.loadRoots()) {
        const old = trees.get(root.directory);
        if (!old || JSON.stringify(old) === JSON.stringify(describeTree(root))) continue;
        expect([...listed.keys()]).toContain(root.directory);
        if (listed.get(root.directory).diagnostics.length === 0) traced++;
      }
    }
  });
  fc.assert(property, SETTINGS);
  expect(traced).toBeGreaterThan(SETTINGS.numRuns / 4);
});

test("a reloaded workspace equals a fresh one, and earlier results stay as they were", { timeout: TIMEOUT }, () => {
  const property = fc.property(repositories, fc.array(edits, { minLength: 3, maxLength: 6 }), (repository, steps) => {
    const top = create(repository);
    const workspace = new Workspace(top, repository.options);
    describeWorkspace(workspace);
    const first = workspace.loadRoots();
    const firstTrees = first.map(describeTree);
    for (const edit of steps) {
      const before = scan(top);
      apply(top, edit);
      for (const path of differences(before, scan(top))) workspace.invalidate(path);
      expect(describeWorkspace(workspace)).toEqual(describeWorkspace(new Workspace(top, repository.options)));
    }
    expect(first.map(describeTree)).toEqual(firstTrees);
  });
  fc.assert(property, SETTINGS);
});

test("unsaved text gives what saving it gives", { timeout: TIMEOUT }, () => {
  const writes = edits.filter(({ write }) => typeof write?.[1] === "string");
  const property = fc.property(repositories, writes, (repository, { write }) => {
    const top = create(repository);
    const path = join(top, write[0]);
    const workspace = new Workspace(top, repository.options);
    const saved = describeWorkspace(workspace);
    workspace.setText(path, write[1]);
    const unsaved = describeWorkspace(workspace);
    workspace.setText(path, undefined);
    expect(describeWorkspace(workspace)).toEqual(saved);
    const links = [...scan(top)].filter(([, state]) => state.startsWith("link")).map(([link]) => link);
    apply(top, { write });
    // Saving replaces a link, and cannot write below a dead one.
    const isPlain = !links.includes(path) && [...scan(top).values()].includes(`file ${write[1]}`);
    fc.pre(isPlain && isFile(path));
    expect(unsaved).toEqual(describeWorkspace(new Workspace(top, repository.options)));
  });
  fc.assert(property, SETTINGS);
});

function isFile(path) {
  try {
    return lstatSync(path).isFile();
  } catch {
    return false;
  }
}

test("the entry points load every folder", { timeout: TIMEOUT }, () => {
  const property = fc.property(repositories, (repository) => {
    const workspace = new Workspace(create(repository), repository.options);
    const trees = workspace.entryPoints().flatMap((entry) => loadConfig(entry, repository.options).config.withTests());
    // A folder whose files are linked into others is read there.
    const linked = trees.flatMap(({ module }) =>
      module.files.map(({ source }) => dirname(realpathSync(source.filename))),
    );
    const loaded = [...trees.map(({ module }) => module.directory), ...linked];
    expect(loaded).toEqual(expect.arrayContaining([...workspace.folders()]));
  });
  fc.assert(property, SETTINGS);
});
