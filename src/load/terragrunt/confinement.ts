import { dirname } from "node:path";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { isWithin } from "../../util/paths.js";
import { confinedFiles } from "../confined-files.js";
import type { Files } from "../files.js";
import { enclosingRepository } from "../repository.js";

/** The part of the machine that a unit's expressions may read. Paths are absolute. Units ask the same again and again. */
export class Confinement {
  private readonly access: FileAccess;

  private constructor(
    private readonly files: Files,
    readonly top: string,
    /** Whether `top` is that of a Git repository. */
    readonly isRepository: boolean,
  ) {
    this.access = confinedFiles(files, top);
  }

  static of(files: Files, unit: string): Confinement {
    const repository = enclosingRepository(files, unit);
    const top = repository ?? topWithoutRepository(files, unit);
    const isRepository = repository !== undefined;
    return files.remember(`terragrunt-top:${isRepository}:${top}`, () => new Confinement(files, top, isRepository));
  }

  kind(path: string): ReturnType<FileAccess["kind"]> {
    return this.files.remember(`terragrunt-kind:${this.top}:${path}`, () => this.access.kind(path));
  }

  read(path: string): Uint8Array | undefined | Refusal {
    return this.files.remember(`terragrunt-bytes:${this.top}:${path}`, () => this.access.read(path));
  }

  list(folder: string, depth: number): readonly string[] | Refusal {
    return this.files.remember(`terragrunt-list:${this.top}:${depth}:${folder}`, () => this.access.list(folder, depth));
  }
}

/** A unit always reads files above it. So the top is the highest folder that has an `.hcl` file, or the working one. */
function topWithoutRepository(files: Files, unit: string): string {
  let top = unit;
  for (let above = dirname(unit); dirname(above) !== above; above = dirname(above)) {
    const hasConfiguration = files.remember(`terragrunt-has-hcl:${above}`, () =>
      files.namesIn(above).some((name) => /^[^.].*\.hcl(\.json)?$/.test(name)),
    );
    if (hasConfiguration || isWithin(above, process.cwd())) top = above;
  }
  return top;
}
