import { resolve } from "node:path";
import type { Loader } from "../../load/loader.js";
import { getsSameFromStacks } from "../../load/terragrunt/index.js";
import { namedVariableFiles } from "../../load/variable-inputs.js";
import { ANY_NAME, globTexts, join } from "../guesses/texts.js";
import { via } from "./inputs.js";
import { pathPattern } from "./path-pattern.js";
import type { RootTree } from "./root-tree.js";
import { ownFolder } from "./shared-facts.js";

/** These say that a part of a unit's own text was passed over. */
const UNREAD_TEXT = ["terragrunt-unsupported", "syntax-error", "invalid-json", "unreadable-file", "encrypted-file"];

/** Adds the inputs that a Root itself names: its folder, its variable files, its tests, and what a unit is made from. */
export function addDeclaredInputs({ root, folder, inputs, tests }: RootTree, before?: Loader): void {
  const { directory, loader } = root;
  const own = via(undefined, directory, "contains");
  inputs.path(directory, own);
  inputs.module(ownFolder(root), ownFolder(root) === directory ? undefined : via(undefined, directory, "reads"));
  for (const file of namedVariableFiles(root, folder)) {
    inputs.path(file, via(undefined, directory, "takes-variables-from"), true);
  }
  // A change to a stack reaches only the units that it gives something else.
  const isSame = root.kind === "unit" && before !== undefined && getsSameFromStacks(root, before.root(directory));
  const spared = new Set(isSame ? folder.stackReads : []);
  for (const path of folder.reads ?? [])
    if (!spared.has(path)) inputs.files({ base: path }, via(undefined, directory, "reads"));
  for (const globs of root.reads) {
    for (const pattern of globs.patterns.flatMap(globTexts).map((text) => pathPattern(text, globs.directory))) {
      if (pattern) inputs.everythingAt(pattern, via(undefined, directory, "reads"));
    }
  }
  const problems = [...root.diagnostics, ...(folder.diagnostics ?? [])];
  const unread = root.kind === "unit" ? problems.find(({ code }) => UNREAD_TEXT.includes(code)) : undefined;
  if (unread)
    inputs.giveUp("unknown-path", unread.range, `tftree cannot tell which files a unit uses. ${unread.detail}`);

  if (loader.options.tests === false) return;
  for (const { source, body } of tests) {
    inputs.path(source.filename, own);
    if (body.truncated)
      inputs.giveUp("unknown-calls", { source, start: 0, end: 0 }, "This test file has a syntax error.");
  }
  // The folder may be a module of its own, or lie outside the root, and a test file in it may be gone.
  const base = resolve(folder.directory, loader.options.testDirectory ?? "tests");
  const hasFolder =
    loader.options.testDirectory || root.files.listOrEmpty(folder.directory).some(({ name }) => name === "tests");
  for (const ending of hasFolder ? ["test.hcl", "test.json"] : [])
    inputs.files({ base, rest: join([ANY_NAME, ending]) }, own);
}
