import { basename, resolve } from "node:path";
import type { EngineName } from "../addresses/host.js";
import { parseFile } from "../config/file.js";
import { configurationFiles, testFiles } from "../config/file-names.js";
import { buildModule, type Module } from "../config/module.js";
import { parseTestFile, type TestFile } from "../config/test-files/test-file.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { ENGINES } from "../engines/engines.js";
import { childPath } from "../util/paths.js";
import type { DirectoryEntry } from "./file-system.js";
import { FileProblem, type Files } from "./files.js";
import type { Memo } from "./memo.js";

function fileNames(entries: readonly DirectoryEntry[]): string[] {
  return entries.filter(({ kind }) => kind !== "directory").map(({ name }) => name);
}

/** Reads the files of a folder for an engine, and parses each once. */
export class FolderReader {
  constructor(
    private readonly files: Files,
    private readonly memo: Memo,
  ) {}

  /** The names of the files in a folder, given by its real path. */
  namesIn(folder: string): string[] {
    return fileNames(this.files.listOrEmpty(folder));
  }

  module(path: string, engine: EngineName): Module | FileProblem {
    const directory = this.files.realPath(path);
    if (directory instanceof FileProblem) return directory;
    return this.memo.get(`module:${engine}:${directory}`, () => {
      const entries = this.files.list(directory);
      if (entries instanceof FileProblem) return entries;
      const unreadable: Diagnostic[] = [];
      const names = configurationFiles(fileNames(entries), ENGINES[engine]);
      const files = this.parseAll(directory, entries, names, engine, parseFile, unreadable);
      return buildModule(files, { directory, engine, unreadable });
    });
  }

  /** The test files of a root, given by its real path. */
  tests(root: string, testDirectory: string | undefined, engine: EngineName, unreadable: Diagnostic[]): TestFile[] {
    const own = this.files.list(root);
    // Most folders have no tests, which their listing shows sooner than a failed look-up.
    const hasFolder = testDirectory || own instanceof FileProblem || own.some(({ name }) => /^tests$/i.test(name));
    const folders = new Set([root, hasFolder ? resolve(root, testDirectory ?? "tests") : root]);
    return [...folders].flatMap((folder) => {
      const real = this.files.realPath(folder);
      const entries = real instanceof FileProblem ? real : this.files.list(real);
      if (entries instanceof FileProblem) {
        const detail = `Test files cannot be listed: ${entries.message}`;
        if (!entries.isMissing) unreadable.push(diagnostic("unreadable-file", undefined, detail));
        return [];
      }
      const names = testFiles(fileNames(entries), ENGINES[engine]);
      return this.parseAll(folder, real === folder ? entries : undefined, names, engine, parseTestFile, unreadable);
    });
  }

  /** With the folder's `entries`, only files that are links need their real path looked up. */
  private parseAll<T>(
    folder: string,
    entries: readonly DirectoryEntry[] | undefined,
    names: readonly string[],
    engine: EngineName,
    parse: (source: Source, engine: EngineName) => T,
    unreadable: Diagnostic[],
  ): T[] {
    const links = new Set(entries ? entries.filter(({ kind }) => kind === "link").map(({ name }) => name) : names);
    const parsed: T[] = [];
    for (const name of names) {
      const path = childPath(folder, name);
      const real = links.has(name) ? this.files.realPath(path) : path;
      const file = real instanceof FileProblem ? real : this.parseOnce(path, real, engine, parse);
      if (file instanceof FileProblem) unreadable.push(file.toDiagnostic());
      else parsed.push(file);
    }
    return parsed;
  }

  private parseOnce<T>(
    path: string,
    real: string,
    engine: EngineName,
    parse: (source: Source, engine: EngineName) => T,
  ): T | FileProblem {
    return this.memo.get(`file:${engine}:${path}:${real === path ? "" : real}`, () => {
      // A link with a configuration file's name may lead to any file on the machine.
      const isDisguised = real !== path && !/\.(?:tf|tofu)(?:test\.hcl|test\.json|\.json)?$/.test(basename(real));
      const source = this.files.source(path, isDisguised, real);
      return source instanceof FileProblem ? source : parse(source, engine);
    });
  }
}
