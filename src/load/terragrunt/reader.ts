import { basename, dirname } from "node:path";
import type { Source } from "../../diagnostics/source.js";
import { memoize } from "../../util/memoize.js";
import { FileProblem, type Files } from "../files.js";
import { isEncrypted } from "../git-crypt.js";
import type { Loader } from "../loader.js";
import { type ConfigFile, parseConfigFile } from "./config-file.js";
import { Stacks } from "./stacks.js";
import { StandardFunctions } from "./standard-functions.js";

/** What all units of one loader share, so that each file is parsed once. */
export class Reader {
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

  readableFile(path: string, isStack: boolean): ConfigFile | undefined {
    const config = this.configFile(path, isStack);
    return config === "encrypted" || config instanceof FileProblem ? undefined : config;
  }

  configFile(path: string, isStack: boolean): ConfigFile | FileProblem | "encrypted" {
    return this.files.remember(`terragrunt-file:${isStack}:${path}`, () => {
      const real = this.realPathOf(path);
      // An include may name any file, and a syntax error would print its lines.
      const isDisguised = typeof real === "string" && !/\.hcl(\.json)?$/.test(real);
      const source = this.files.source(path, isDisguised, real);
      if (source instanceof FileProblem) return source;
      return isEncrypted(source) ? "encrypted" : parseConfigFile(source, isStack);
    });
  }

  /** A plain file in a real folder needs no look-up of its own. */
  private realPathOf(path: string): string | FileProblem {
    const [folder, name] = [dirname(path), basename(path)];
    const entries = this.files.realPath(folder) === folder ? this.files.listOrEmpty(folder) : [];
    return entries.some((entry) => entry.name === name && entry.kind === "file") ? path : this.files.realPath(path);
  }
}

export const readerOf = /* @__PURE__ */ memoize((loader: Loader): Reader => new Reader(loader));
