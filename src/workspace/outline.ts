import { resolve } from "node:path";
import { isLocalSource } from "../addresses/local-source.js";
import type { ModuleSource } from "../addresses/module-source.js";
import { splitQuery } from "../addresses/subdirectory.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import { callTargets } from "../config/call-target.js";
import { Decoder } from "../config/decoder.js";
import type { Module } from "../config/module.js";
import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { ENGINES, type EngineName } from "../engines/engines.js";
import { stringValue } from "../hcl/values/value.js";
import { FileProblem, type Files } from "../load/files.js";
import { readModule, readTests } from "../load/folder-reader.js";
import type { Loader } from "../load/loader.js";

/** Where the calls of one folder lead, read for one engine and without building a tree. Targets are real paths. */
export interface Outline {
  readonly engine: EngineName;
  /** Undefined if the folder cannot be read. */
  readonly module: Module | undefined;
  /** The folders that it calls by a relative path. */
  readonly calls: readonly string[];
  /** The folders that its tests load, or nothing if it has no test files. */
  readonly testCalls: readonly string[] | undefined;
  /** All of those, and the folders that it calls by an absolute path, which are installed like remote modules. */
  readonly targets: readonly string[];
  /** Whether only a whole tree can tell where one of its calls leads. */
  readonly hasComputedCall: boolean;
  /** Whether it calls a relative path that does not exist. */
  readonly hasBrokenCall: boolean;
}

/** Most sources are remote, and are not worth parsing here. */
const ABSOLUTE_SOURCE = /^(?:\w+::)?(?:\/|file:)/i;

/** The path on this machine that a source names. */
export function sourcePath(source: ModuleSource, caller: string): string | undefined {
  if (source.kind === "local") return resolve(caller, source.normalized);
  if (source.kind !== "remote" || !/^file:/i.test(source.url)) return undefined;
  const path = splitQuery(source.url)[0].replace(/^file:(?:\/\/[^/]*)?/i, "");
  const decoded = path.replace(/(?:%[\da-f]{2})+/gi, (code) => Buffer.from(code.replaceAll("%", ""), "hex").toString());
  return resolve(caller, decoded, source.subdirectory);
}

/** A call's source, if it is plain text. */
export function writtenSource({ source }: ModuleCall): string | undefined {
  const expression = source?.expression;
  if (expression?.kind === "string") return expression.value;
  return expression?.kind === "json-string" && !/[$%]\{/.test(expression.value) ? expression.value : undefined;
}

/** Where some calls of one folder lead, as far as their sources are plain text. */
class Targets {
  readonly local: string[] = [];
  readonly absolute: string[] = [];
  hasComputedCall = false;
  hasBrokenCall = false;

  constructor(files: Files, directory: string, engine: EngineName, calls: Iterable<ModuleCall>) {
    const decoder = new Decoder(ENGINES[engine], ignoreProblems);
    for (const call of calls) {
      const text = writtenSource(call);
      const isLocal = text !== undefined && isLocalSource(text);
      this.hasComputedCall ||= text === undefined || (isLocal && call.version !== undefined);
      if (text === undefined || !(isLocal || ABSOLUTE_SOURCE.test(text))) continue;
      // A version may still turn out to be null, so the folder counts as called.
      for (const { source } of callTargets({ ...call, version: undefined }, () => [stringValue(text)], decoder)) {
        const path = sourcePath(source, directory);
        const target = path && files.realPath(path);
        if (typeof target === "string") (isLocal ? this.local : this.absolute).push(target);
        else this.hasBrokenCall ||= isLocal;
      }
    }
  }
}

export function outlineOf(loader: Loader, directory: string, engine: EngineName): Outline {
  const { files } = loader;
  return files.remember(`outline:${engine}:${directory}`, () => {
    const read = readModule(files, directory, engine);
    const module = read instanceof FileProblem ? undefined : read;
    const own = new Targets(files, directory, engine, module?.calls.values() ?? []);
    const tests = readTests({ files, loader, engine }, { directory }, []);
    const runCalls = tests.flatMap(({ runs }) => runs.flatMap(({ call }) => call ?? []));
    const tested = new Targets(files, directory, engine, runCalls);
    return {
      engine,
      module,
      calls: own.local,
      testCalls: tests.length > 0 ? tested.local : undefined,
      targets: [...own.local, ...own.absolute, ...tested.local, ...tested.absolute],
      hasComputedCall: own.hasComputedCall || tested.hasComputedCall,
      hasBrokenCall: own.hasBrokenCall,
    };
  });
}
