import { resolve } from "node:path";
import { Checker } from "../checks/checker.js";
import type { Rule } from "../checks/rule.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { MemoryFileSystem } from "../load/files/memory-file-system.js";
import { Loader, type LoadOptions } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import { formatDiagnostic } from "../reports/findings/diagnostics.js";

/** File names, relative to the root module, and their texts. */
export type TestFiles = Readonly<Record<string, string>>;

/** The files seem to lie in the working directory, so that paths print as they were given. Nothing real is read. */
function loaderOf(files: TestFiles, options: Omit<LoadOptions, "fileSystem">): Loader {
  return new Loader({ env: {}, ...options, fileSystem: new MemoryFileSystem(files) });
}

/** Loads a tree that exists only in memory: `loadFiles({ "main.tf": "…", "net/main.tf": "…" }).config` */
export function loadFiles(files: TestFiles, options: Omit<LoadOptions, "fileSystem"> = {}): LoadedRoot {
  return loaderOf(files, options).loadConfig(resolve());
}

/**
 * What one rule finds in such a tree. It throws if the tree has an error or the rule fails, so that a typo cannot pass
 * for no finding.
 *
 * @example
 * expect(runRule(rule, { "main.tf": 'resource "aws_s3_bucket" "a" {}' })).toHaveLength(1);
 */
export function runRule(rule: Rule, files: TestFiles, options: Omit<LoadOptions, "fileSystem"> = {}): Diagnostic[] {
  const loader = loaderOf(files, options);
  const root = loader.loadConfig(resolve());
  const error = root.diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Error(`The files do not load:\n${formatDiagnostic(error)}`);
  const checker = new Checker(loader, { rules: [rule], enable: [rule.code], only: [rule.code] });
  checker.add(root);
  const { diagnostics } = checker.result();
  const failure = diagnostics.find(({ code }) => code === "rule-failed");
  if (failure) throw new Error(failure.detail);
  return diagnostics.filter(({ code }) => code === rule.code);
}
