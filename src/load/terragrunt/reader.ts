import { dirname } from "node:path";
import type { Source } from "../../diagnostics/source.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { isWithin } from "../../util/paths.js";
import { confinedFiles } from "../confined-files.js";
import { FileProblem, type Files } from "../files.js";
import { isEncrypted } from "../git-crypt.js";
import type { Loader } from "../loader.js";
import { enclosingRepository } from "../repository.js";
import { type ConfigFile, parseConfigFile } from "./config-file.js";
import { Stacks } from "./stacks.js";

/** The part of the machine that a unit's expressions may read. */
export interface Confinement {
  /** The top of the Git repository, if there is one. */
  readonly repository: string | undefined;
  readonly top: string;
  readonly access: FileAccess;
}

/** What all units of one loader share, so that each file is parsed once. */
export class Reader {
  readonly files: Files;
  readonly stacks: Stacks;
  /** Generated files, by their text and origins. */
  readonly generated = new Map<string, WeakRef<Source>>();

  constructor(readonly loader: Loader) {
    this.files = loader.files;
    this.stacks = new Stacks(this);
  }

  configFile(path: string, isStack: boolean): ConfigFile | FileProblem | "encrypted" {
    return this.files.remember(`terragrunt-file:${isStack}:${path}`, () => {
      const real = this.files.realPath(path);
      // An include may name any file, and a syntax error would print its lines.
      const isDisguised = typeof real === "string" && !/\.hcl(\.json)?$/.test(real);
      const source = this.files.source(path, isDisguised, real);
      if (source instanceof FileProblem) return source;
      return isEncrypted(source) ? "encrypted" : parseConfigFile(source, isStack);
    });
  }

  confinement(folder: string): Confinement {
    const repository = enclosingRepository(this.files, folder);
    const top = repository ?? this.topWithoutRepository(folder);
    const access = this.files.remember(`terragrunt-access:${top}`, () => confinedFiles(this.files, top));
    return { repository, top, access };
  }

  /** A unit always reads files above it. So the top is the highest folder that has an `.hcl` file, or the working one. */
  private topWithoutRepository(folder: string): string {
    let top = folder;
    for (let above = dirname(folder); dirname(above) !== above; above = dirname(above)) {
      const hasConfiguration = this.files.remember(`terragrunt-has-hcl:${above}`, () =>
        this.files.listOrEmpty(above).some(({ name }) => /^[^.].*\.hcl(\.json)?$/.test(name)),
      );
      if (hasConfiguration || isWithin(above, process.cwd())) top = above;
    }
    return top;
  }
}

const readers = new WeakMap<Loader, Reader>();

export function readerOf(loader: Loader): Reader {
  const reader = readers.get(loader) ?? new Reader(loader);
  readers.set(loader, reader);
  return reader;
}
