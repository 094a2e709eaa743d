import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fileStatus, writeWhole } from "../../src/util/write-whole.js";
import { tempTree } from "../support/folders.js";

function tree() {
  const folder = tempTree({ plain: "old", first: "old", link: { link: "plain" } });
  fs.linkSync(join(folder, "first"), join(folder, "second"));
  return { folder, at: (name) => join(folder, name), read: (name) => fs.readFileSync(join(folder, name), "utf8") };
}

test("keeps the mode and hard links, and replaces a symbolic link", () => {
  const { at, read } = tree();
  fs.chmodSync(at("plain"), 0o640);
  writeWhole(at("link"), "own");
  expect([read("link"), read("plain")]).toEqual(["own", "old"]);
  writeWhole(at("plain"), "new");
  expect([read("plain"), fs.statSync(at("plain")).mode & 0o777]).toEqual(["new", 0o640]);
  for (const text of ["a longer text", "s"]) {
    writeWhole(at("first"), text);
    expect(read("second")).toBe(text);
  }
});

test.each(["plain", "link", "first"])("a full disk leaves %s as it was", (name) => {
  const { folder, at, read } = tree();
  const writer = vi.spyOn(fs, name === "first" ? "writeSync" : "writeFileSync").mockImplementationOnce(() => {
    throw new Error("ENOSPC");
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    writer.mockRestore();
    syncBuiltinESMExports();
  });
  expect(() => writeWhole(at(name), "a longer text")).toThrow("ENOSPC");
  expect([read(name), fs.lstatSync(at("link")).isSymbolicLink()]).toEqual(["old", true]);
  expect(fs.readdirSync(folder).sort()).toEqual(["first", "link", "plain", "second"]);
});

test("tells read-only and hard-linked files", () => {
  const { at } = tree();
  fs.chmodSync(at("plain"), 0o444);
  expect(fileStatus(at("plain"))).toEqual({ readOnly: true, hardLinkId: undefined });
  expect(fileStatus(at("missing"))).toEqual({ readOnly: false, hardLinkId: undefined });
  expect(fileStatus(at("first")).hardLinkId).toBe(fileStatus(at("second")).hardLinkId ?? "none");
});
