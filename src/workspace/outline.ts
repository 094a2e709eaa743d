import { resolve } from "node:path";
import type { EngineName } from "../addresses/host.js";
import { isLocalSource, parseLocalSource } from "../addresses/local-source.js";
import { type ModuleSource, parseModuleSource } from "../addresses/module-source.js";
import { splitQuery } from "../addresses/subdirectory.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import { LOCK_FILE_NAME } from "../load/root-folder.js";
import { Problem } from "../util/problem.js";

/** What makes a folder a root even if another module calls it. */
export type RootMark = "backend" | "cloud" | "lock-file";

/** What finding roots needs to know of one folder, read for one engine. Targets are real paths. */
export interface Outline {
  readonly engine: EngineName;
  readonly mark: RootMark | undefined;
  /** The folders that it calls by a relative path. */
  readonly calls: readonly string[];
  /** The folders that its tests load, or nothing if it has no test files. */
  readonly testCalls: readonly string[] | undefined;
  /** All of those, and the folders that it calls by an absolute path, which are installed like remote modules. */
  readonly targets: readonly string[];
  /** Whether only a whole tree can tell where one of its calls leads. */
  readonly hasComputedCall: boolean;
}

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

export function outlineOf(loader: Loader, directory: string, engine: EngineName): Outline {
  return loader.memo.get(`outline:${engine}:${directory}`, () => {
    const { files } = loader;
    const read = loader.readModule(directory, engine);
    const module = read instanceof FileProblem ? undefined : read;
    const hasLockFile = files.listOrEmpty(directory).some(({ name }) => name === LOCK_FILE_NAME);
    const installs: string[] = [];
    let hasComputedCall = false;

    const follow = (calls: Iterable<ModuleCall>): string[] => {
      const targets: string[] = [];
      for (const call of calls) {
        const text = writtenSource(call);
        const isLocal = text !== undefined && isLocalSource(text);
        hasComputedCall ||= text === undefined || (isLocal && call.version !== undefined);
        if (text === undefined || !(isLocal || /^(?:\w+::)?(?:\/|file:)/i.test(text))) continue;
        const source = isLocal ? parseLocalSource(text) : parseModuleSource(text, engine);
        const path = source instanceof Problem ? undefined : sourcePath(source, directory);
        const target = path && files.realPath(path);
        if (typeof target === "string") (isLocal ? targets : installs).push(target);
      }
      return targets;
    };
    const calls = follow(module?.calls.values() ?? []);
    const tests = loader.readTests(directory, engine, []);
    const testCalls =
      tests.length > 0 ? follow(tests.flatMap(({ runs }) => runs.flatMap(({ call }) => call ?? []))) : undefined;
    const mark = module?.backend ? "backend" : module?.cloud ? "cloud" : hasLockFile ? "lock-file" : undefined;
    const targets = calls.concat(installs, testCalls ?? []);
    return { engine, mark, calls, testCalls, targets, hasComputedCall };
  });
}
