import { lstatSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { diskFileSystem } from "../../load/files/file-system.js";
import { Files } from "../../load/files/files.js";
import { repositoryOf } from "../../load/repository/index.js";
import { whileLocked } from "../../util/mutex.js";
import { upwards } from "../../util/paths.js";
import { fileStatus, removeTemporaryFiles, writeWhole } from "../../util/write-whole.js";
import type { FileChange } from "./apply.js";

const NAME = "tftree-journal";

/**
 * The changes that a run is writing, so that the next run can finish them if this one is killed. It is kept where a pull
 * request cannot put a file: in Git's own folder, or else in the user's part of the temporary folder.
 */
export class Journal {
  private readonly folder: string;
  private readonly path: string;

  /** The journal for the files at and around an absolute path. Submodules share that of the outermost repository. */
  constructor(near: string) {
    const files = new Files(diskFileSystem);
    const tops = [...upwards(files.physicalPath(near))].filter(
      (top) => typeof files.kind(join(top, ".git")) === "string",
    );
    const writable = tops
      .map((top) => repositoryOf(files, top).gitFolder)
      .findLast((git) => !fileStatus(join(git, NAME)).readOnly);
    this.folder = writable ?? join(tmpdir(), `tftree-user-${process.getuid?.() ?? 0}`);
    this.path = join(this.folder, NAME);
  }

  /** One run at a time may open, read or close the journal. */
  whileLocked<T>(work: () => T): T {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return whileLocked(this.folder, work);
  }

  /** Whether this user has a write under way, or had one when a run was killed. */
  get isOpen(): boolean {
    const stats = lstatSync(this.path, { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.uid === (process.getuid?.() ?? stats.uid);
  }

  open(changes: readonly FileChange[]): void {
    writeWhole(this.path, `${this.identity()}\n${JSON.stringify(changes)}`, 0o600);
  }

  /** The changes of a run that was killed. Its temporary files are removed. */
  abandoned(): FileChange[] {
    removeTemporaryFiles(this.folder);
    const [identity, text = "[]"] = this.isOpen ? readFileSync(this.path, "utf8").split("\n") : [];
    const changes: FileChange[] = identity === this.identity() ? JSON.parse(text) : [];
    for (const folder of new Set(changes.map(({ path }) => dirname(path)))) removeTemporaryFiles(folder);
    return changes;
  }

  close(): void {
    rmSync(this.path, { force: true });
  }

  /** A journal that was copied here, as from an archive or a CI cache, names another folder and is not believed. */
  private identity(): string {
    const { dev, ino } = statSync(this.folder, { bigint: true });
    return `${dev}:${ino} ${JSON.stringify(this.folder)}`;
  }
}
