import { resolve } from "node:path";
import { Decoder } from "../../config/decoder.js";
import { type File, parseFile } from "../../config/file.js";
import { configurationFiles, hiddenNamesakes, isHidden, testFiles } from "../../config/file-names.js";
import { buildModule, type Module } from "../../config/module.js";
import { checkFeatures } from "../../config/rules/release.js";
import { writtenIn } from "../../config/scope/discretion.js";
import { checkMockFiles } from "../../config/test-files/mocks.js";
import { parseTestFile, type TestFile } from "../../config/test-files/test-file.js";
import { type Diagnostic, diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import { MAX_WEIGHT } from "../../hcl/limits.js";
import { parseBody } from "../../hcl/parse-body.js";
import { compareText } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { childPath } from "../../util/paths.js";
import { quotingOnly } from "../../util/wording.js";
import { encryptedFile, FileProblem, type Files, isEncrypted } from "../files/files.js";
import { isComponentFile, isStack } from "../files/folder-kinds.js";
import { repositoryOf } from "../repository/repository.js";
import type { Root } from "../root.js";
import type { LaidFile, Overlay, WorkingFolder } from "../working-folder.js";
import { parseComponentFile } from "./stack.js";

type Parse<T> = (source: Source, engine: EngineName) => T;

/** The files of a folder, with what is laid over it. */
export class FolderListing {
  /** In name order. */
  readonly names: readonly string[];

  private constructor(
    private readonly files: Files,
    private readonly folder: string,
    ownNames: readonly string[],
    /** Only these need their real path looked up. */
    private readonly links: ReadonlySet<string>,
    private readonly laid: ReadonlyMap<string, LaidFile> | undefined,
  ) {
    this.names = laid
      ? [...new Set([...ownNames, ...laid.keys()])].filter((name) => this.locate(name)).sort(compareText)
      : ownNames;
  }

  static of(files: Files, folder: string, overlay?: Overlay): FolderListing | FileProblem {
    const real = files.realPath(folder);
    const entries = real instanceof FileProblem ? real : files.list(real);
    const laid = overlay?.laidOver(typeof real === "string" ? real : folder);
    if (entries instanceof FileProblem) {
      return laid && entries.isMissing ? new FolderListing(files, folder, [], new Set(), laid) : entries;
    }
    const own = entries.filter(({ kind }) => kind !== "directory");
    const links = own.filter(({ kind }) => kind === "link" || real !== folder);
    const nameOf = ({ name }: { name: string }): string => name;
    return new FolderListing(files, folder, own.map(nameOf), new Set(links.map(nameOf)), laid);
  }

  /** The path of the file that stands under a name, or its generated text. */
  locate(name: string): LaidFile {
    return this.laid?.has(name) ? this.laid.get(name) : childPath(this.folder, name);
  }

  parseAll<T extends File | TestFile>(
    names: readonly string[],
    engine: EngineName,
    parse: Parse<T>,
    unreadable: Diagnostic[],
  ): T[] {
    const parsed: T[] = [];
    let weight = 0;
    for (const name of names) {
      const file = this.parseOnce(name, engine, parse);
      if ("severity" in file) {
        unreadable.push(file);
        continue;
      }
      weight += file.body.weight ?? 0;
      if (weight > MAX_WEIGHT) {
        const detail = `tftree reads folders of up to about ${MAX_WEIGHT} values, names and operators. Move some of this one into a module.`;
        unreadable.push(diagnostic("file-too-large", { source: file.source, start: 0, end: 0 }, detail));
        return [];
      }
      parsed.push(file);
    }
    return parsed;
  }

  private parseOnce<T>(name: string, engine: EngineName, parse: Parse<T>): T | Diagnostic {
    const { files } = this;
    const path = this.locate(name) ?? childPath(this.folder, name);
    if (typeof path !== "string") return parserOfGenerated(path)(engine, parse) as T;
    const real = this.links.has(name) || this.laid?.has(name) ? files.realPath(path) : path;
    if (real instanceof FileProblem) return real.toDiagnostic();
    const key = `file:${engine}:${path}:${real === path ? "" : real}`;
    return files.remember(key, () => {
      const source = moduleSource(files, path, real);
      if (source instanceof FileProblem) return source.toDiagnostic();
      return isEncrypted(source) ? encryptedFile(path) : files.parsed(key, source, () => parse(source, engine));
    });
  }
}

/** A configuration file is read once, for both engines and for the choice between them. */
export function moduleSource(files: Files, path: string, real: string): Source | FileProblem {
  return files.remember(`source:${path}:${real === path ? "" : real}`, () => files.source(path, false, real));
}

/** Many units are given the same text. Its name decides whether it is a test, so `parse` is the same each time. */
const parserOfGenerated = /* @__PURE__ */ memoize((source: Source) =>
  memoize((engine: EngineName, parse: Parse<unknown>) => {
    const isWritten = writtenIn(source.pieces?.map(({ origin }) => origin.source) ?? []);
    // A secret may have been filled in as the name of a block.
    return quotingOnly(
      (text) => !source.confidential || isWritten(text),
      () => parse(source, engine),
    );
  }),
);

/** The module in a folder. Unless something is laid over the folder, all who ask get the same one. */
export function readModule(files: Files, path: string, engine: EngineName, overlay?: Overlay): Module | FileProblem {
  const real = files.realPath(path);
  const directory = real instanceof FileProblem ? path : real;
  const gaps = overlay?.gapsIn(directory) ?? [];
  const read = (): Module | FileProblem => {
    const listing = FolderListing.of(files, directory, overlay);
    if (listing instanceof FileProblem) return listing;
    const unreadable = [...gaps];
    const { names } = listing;
    const parsed = isStack(names)
      ? listing.parseAll(names.filter(isComponentFile), engine, parseComponentFile, unreadable)
      : listing.parseAll(configurationFiles(names, ENGINES[engine]), engine, parseFile, unreadable);
    const hiddenFiles = hiddenNamesakes(names, ENGINES[engine]).map((name) => childPath(directory, name));
    return buildModule(parsed, { directory, engine, unreadable, hiddenFiles });
  };
  return gaps.length > 0 || overlay?.laidOver(directory)
    ? read()
    : files.remember(`module:${engine}:${directory}`, read);
}

/** The test files of a root, whether or not its loader is told to leave them out. */
export function readTests(
  { files, engine, loader }: Pick<Root, "files" | "engine" | "loader">,
  { directory, overlay }: WorkingFolder,
  unreadable: Diagnostic[],
): TestFile[] {
  const { testDirectory } = loader.options;
  // Most folders have no tests, which their listing shows sooner than a failed look-up.
  const mayHaveFolder =
    testDirectory || overlay || files.listOrEmpty(directory).some(({ name }) => /^tests$/i.test(name));
  const folders = new Set([directory, mayHaveFolder ? resolve(directory, testDirectory ?? "tests") : directory]);
  return [...folders].flatMap((folder) => {
    const listing = FolderListing.of(files, folder, overlay);
    if (!(listing instanceof FileProblem)) {
      return listing.parseAll(testFiles(listing.names, ENGINES[engine]), engine, parseTestFile, unreadable);
    }
    const detail = `Test files cannot be listed: ${listing.message}`;
    if (!listing.isMissing) unreadable.push(diagnostic("unreadable-file", undefined, detail));
    return [];
  });
}

/** Reads the `.tfmock.hcl` files that a test's mock providers name, and notes what is wrong with them. */
export function checkMockData(
  files: Files,
  root: string,
  test: TestFile,
  engine: EngineName,
  diagnostics: Diagnostic[],
  release?: string,
): void {
  const decoder = new Decoder(ENGINES[engine], reportTo(diagnostics));
  for (const { path, range } of test.mockProviders.flatMap(({ dataFolder }) => dataFolder ?? [])) {
    const folder = files.realPath(resolve(root, path));
    const entries = folder instanceof FileProblem ? folder : files.list(folder);
    if (entries instanceof FileProblem) {
      decoder.report("invalid-test", range, `${entries.message} The path starts at the root module.`);
      continue;
    }
    const bodies = entries.flatMap(({ name, kind }) => {
      if (kind === "directory" || isHidden(name) || !/\.tfmock\.(hcl|json)$/.test(name)) return [];
      const file = resolve(root, path, name);
      const source = repositoryOf(files, root).withholds(file, "hcl") ?? files.source(file);
      if (!(source instanceof FileProblem)) return [parseBody(source, decoder.report)];
      diagnostics.push(source.toDiagnostic());
      return [];
    });
    checkMockFiles(bodies, decoder);
  }
  if (release) checkFeatures(decoder.features, decoder.engine, release, decoder.report);
}
