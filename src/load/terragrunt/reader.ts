import { basename, dirname } from "node:path";
import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { objectValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { readTfvars } from "../deployments/variable-file.js";
import { FileProblem, type Files, isEncrypted } from "../files/files.js";
import type { Loader } from "../loader.js";
import { fileAccessIn, type Repository } from "../repository/index.js";
import { type ConfigFile, parseConfigFile } from "./config-file.js";
import { StandardFunctions } from "./functions.js";
import { Stacks } from "./stacks.js";

/** What all units of one loader share, so that each file is read and parsed once. */
export class TerragruntReader {
  readonly files: Files;
  readonly stacks = new Stacks(this);
  readonly standardFunctions = new StandardFunctions();
  /** Generated files, by their text and origins. */
  readonly generated = new Map<string, WeakRef<Source>>();
  /** The files that `read_terragrunt_config` is in the middle of. */
  readonly readsUnderWay = new Set<string>();

  constructor(readonly loader: Loader) {
    this.files = loader.files;
  }

  /** What expressions may read. Paths are absolute. Units ask the same again and again. */
  readonly accessTo = memoize((repository: Repository): Omit<FileAccess, "absolute"> => {
    const access = fileAccessIn(repository, repository.top);
    return {
      kind: (path) => repository.remember(`kind:${path}`, () => access.kind(path)),
      read: (path) => repository.remember(`bytes:${path}`, () => access.read(path)),
      list: (folder, depth) => repository.remember(`list:${depth}:${folder}`, () => access.list(folder, depth)),
    };
  });

  configFile(path: string, isStack: boolean): ConfigFile | FileProblem | "encrypted" {
    return this.files.remember(`terragrunt-file:${isStack}:${path}`, () => {
      const source = this.files.source(path, false, this.realPathOf(path));
      if (source instanceof FileProblem) return source;
      return isEncrypted(source) ? "encrypted" : parseConfigFile(source, isStack);
    });
  }

  /** A file of constants, such as a tfvars file, as an object. */
  variableFile(path: string): { value: Value; diagnostics: readonly Diagnostic[] } {
    return this.files.remember(`terragrunt-variables:${path}`, () => {
      const file = readTfvars(this.files, path);
      const diagnostics = file.diagnostics.filter(({ code }) => code !== "encrypted-file");
      const report = reportTo(diagnostics);
      const entries = Array.from(
        file.attributes,
        ([name, { expression }]) => [name, evaluate(expression, undefined, report)] as const,
      );
      return { value: diagnostics.length > 0 || !file.names ? UNKNOWN : objectValue(entries), diagnostics };
    });
  }

  /** A plain file in a real folder needs no look-up of its own. */
  private realPathOf(path: string): string | FileProblem {
    const [folder, name] = [dirname(path), basename(path)];
    const entries = this.files.realPath(folder) === folder ? this.files.listOrEmpty(folder) : [];
    return entries.some((entry) => entry.name === name && entry.kind === "file") ? path : this.files.realPath(path);
  }
}

export const readerOf = /* @__PURE__ */ memoize((loader: Loader): TerragruntReader => new TerragruntReader(loader));
