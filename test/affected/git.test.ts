import { renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { diskFileSystem } from "../../src/load/files/file-system.js";
import { Files } from "../../src/load/files/files.js";
import { changeSince, type GitChange } from "../../src/load/repository/change.js";
import { checkoutGaps } from "../../src/load/repository/checkout.js";
import { writeTree } from "../support/folders.js";
import { commitAll, git, repository } from "../support/git.js";

const since = (top, ref = "HEAD") => changeSince(ref, top) as GitChange;

/** All that a file system tells of a folder, but for Git's own data. */
function snapshot(fileSystem, folder) {
  const entries = fileSystem.readDirectory(folder).filter(({ name }) => name !== ".git");
  const describeEntry = ({ name, kind }) => {
    const path = join(folder, name);
    if (kind === "directory") return snapshot(fileSystem, path);
    if (kind === "file") return Buffer.from(fileSystem.readFile(path, 1000)).toString();
    try {
      return [fileSystem.readLink(path), fileSystem.realPath(path), fileSystem.kind(path)];
    } catch (error) {
      return [fileSystem.readLink(path), (error as NodeJS.ErrnoException).code];
    }
  };
  return Object.fromEntries(entries.map((entry) => [entry.name, describeEntry(entry)]));
}

function replace(top, files) {
  for (const name of Object.keys(files)) rmSync(join(top, name), { recursive: true, force: true });
  writeTree(top, Object.fromEntries(Object.entries(files).filter(([, content]) => content !== undefined)));
}

describe("the files at a commit", () => {
  test.each(["committed", "left in the working tree"])("are as they were, when a change is %s", (state) => {
    const top = repository({
      "same/a.tf": "same",
      "edited/ü b.tf": "old",
      "gone/deep/c.tf": "gone",
      "was-file": "file",
      "was-folder/d.tf": "d",
      "now-link/a.tf": "own",
      turned: { link: "same" },
      steady: { link: "turned/../gone/deep/c.tf" },
      loop: { link: "loop" },
      dead: { link: "new/deep/e.tf" },
    });
    const expected = snapshot(diskFileSystem, top);
    replace(top, { "edited/ü b.tf": "new", gone: undefined, "was-file": undefined, "was-folder": "file" });
    replace(top, { "was-file/x.tf": "x", "now-link": { link: "same" }, turned: { link: "new/deep" } });
    replace(top, { "new/deep/e.tf": "e" });
    if (state === "committed") commitAll(top);
    expect(snapshot(since(top, state === "committed" ? "HEAD~1" : "HEAD").before, top)).toEqual(expected);
  });

  test("keep what Git ignores, and throw as the disk does", () => {
    const top = repository({ ".gitignore": ".terraform", "a/main.tf": "old" });
    writeTree(top, { "a/.terraform/x": "installed", "a/main.tf": "new", "b/main.tf": "" });
    const { before, paths } = since(top);
    expect(paths).toEqual([join(top, "a/main.tf"), join(top, "b/main.tf")]);
    expect(snapshot(before, join(top, "a"))).toEqual({ ".terraform": { x: "installed" }, "main.tf": "old" });
    expect(() => before.kind(join(top, "b"))).toThrow("ENOENT");
    expect(() => before.readFile(join(top, "a/main.tf"), 2)).toThrow("EFBIG");
    expect(() => before.readFile(join(top, "a"), 2)).toThrow("EISDIR");
    expect(() => before.readDirectory(join(top, "a/main.tf"))).toThrow("ENOTDIR");
  });

  test("reach into a submodule", () => {
    const top = repository({});
    git(top, "submodule", "add", repository({ "main.tf": "old" }), "sub");
    commitAll(top);
    writeTree(top, { "sub/main.tf": "new", "sub/more.tf": "" });
    commitAll(join(top, "sub"));
    expect(since(top).paths).toEqual([join(top, "sub")]);
    expect(snapshot(since(top).before, join(top, "sub"))).toEqual({ "main.tf": "old" });
  });
});

test("renames are found, whether or not Git was told", () => {
  const top = repository({ "a.tf": "a\n".repeat(9), "b.tf": "b", "old/c.tf": "c", "d.tf": "d" });
  git(top, "mv", "a.tf", "a2.tf");
  renameSync(join(top, "b.tf"), join(top, "b2.tf"));
  replace(top, { old: undefined, "new/c.tf": "c, edited", "d.tf": "edited", "e.tf": "d" });
  const pairs = Array.from(since(top).renames(), (pair) => pair.map((path) => relative(top, path)).join(" < "));
  expect(pairs).toEqual(["a2.tf < a.tf", "b2.tf < b.tf", "new/c.tf < old/c.tf"]);
});

describe("a partial checkout", () => {
  const gaps = (folder, isExcluded?) =>
    checkoutGaps(new Files(diskFileSystem), folder, isExcluded).map(({ detail }) => detail);

  test("is one with an empty submodule", () => {
    const top = repository({ "app/main.tf": "" });
    git(top, "submodule", "add", repository({ "main.tf": "" }), "vendor/sub");
    commitAll(top);
    expect(gaps(top)).toEqual([]);
    git(top, "submodule", "deinit", "--all");
    expect(gaps(top)).toEqual([expect.stringContaining("vendor/sub is not checked out")]);
    expect(gaps(join(top, "app"))).toEqual([]);
    expect(gaps(top, (folder) => folder.endsWith("sub"))).toEqual([]);
  });

  test("is a sparse one that hides configuration", () => {
    const top = repository({ "a/main.tf": "", "b/main.tf": "", "docs/a.md": "" });
    git(top, "sparse-checkout", "set", "a", "b");
    expect(gaps(top)).toEqual([]);
    git(top, "sparse-checkout", "set", "a");
    expect(gaps(top)).toEqual([expect.stringMatching(/hides configuration in \S*\/b\./)]);
  });
});
