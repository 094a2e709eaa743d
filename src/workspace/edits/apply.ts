import { diskFileSystem, type FileSystem } from "../../load/files/file-system.js";
import { FileProblem, Files } from "../../load/files/files.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { isPartlyWritten } from "../../util/write-whole.js";
import { Journal } from "./journal.js";

/** A change to one file. */
export interface FileChange {
  /** Absolute, with links resolved. */
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
}

/** Changes that are written together: those of fixes, of an upgrade, or of a lock file. */
export interface EditPlan {
  /** In path order. */
  readonly changes: readonly FileChange[];
  /** Where the files are, if not on the disk. */
  readonly fileSystem?: FileSystem | undefined;
}

/** A file has changed since the plan was made, so the plan must be made again. */
export class StalePlan extends Problem {}

/** Of several runs at once, one wins each round. */
const MAX_PLANS = 20;

/**
 * Writes all the changes of a plan, to the file system that it was made on. If a file has changed since or cannot be
 * written, it writes none and gives the reason. On the disk, runs take turns, a signal waits until all is written, and
 * what a killed run has left unwritten is finished first.
 */
export function applyChanges({ changes, fileSystem = diskFileSystem }: EditPlan): Problem | undefined {
  if (!changes[0]) return undefined;
  if (fileSystem !== diskFileSystem) return obstacleTo(changes, fileSystem) ?? writeAll(changes, fileSystem);
  try {
    const journal = new Journal(changes[0].path);
    return journal.whileLocked(() => {
      const finished = finish(journal);
      const obstacle = finished instanceof Problem ? finished : obstacleTo(changes, fileSystem);
      if (obstacle) return obstacle;
      journal.open(changes);
      const problem = writeAll(changes, fileSystem);
      journal.close();
      return problem;
    });
  } catch (thrown) {
    if (!(thrown instanceof Error && "syscall" in thrown)) throw thrown;
    return new Problem(`${displayPath(changes[0].path)} could not be written. ${thrown.message}.`);
  }
}

/** Makes a plan and writes it. If another run has changed one of its files meanwhile, it plans again, so no edit is lost. */
export async function planAndApply<Plan extends EditPlan>(
  makePlan: (isRetry: boolean) => Plan | Promise<Plan>,
): Promise<{ plan: Plan; problem: Problem | undefined }> {
  for (let count = 1; ; count++) {
    const plan = await makePlan(count > 1);
    const problem = applyChanges(plan);
    if (!(problem instanceof StalePlan) || count === MAX_PLANS) return { plan, problem };
  }
}

/** Finishes what a killed run was writing in the repository around a folder. Gives the files that this changed. */
export function finishKilledRun(folder: string): string[] | Problem {
  const journal = new Journal(folder);
  return journal.isOpen ? journal.whileLocked(() => finish(journal)) : [];
}

function finish(journal: Journal): string[] | Problem {
  const changes = journal.abandoned();
  const isAt = (path: string, text: string | undefined): boolean => textAt(path, diskFileSystem) === text;
  const isTorn = ({ path, before = "", after }: FileChange): boolean => isPartlyWritten(path, before, after);
  // With no file written, the run had not begun, or the user has undone it. A file that was edited since stays as it is.
  const hadBegun = changes.some((change) => isAt(change.path, change.after) || isTorn(change));
  const rest = hadBegun ? changes.filter((change) => isAt(change.path, change.before) || isTorn(change)) : [];
  const problem = writeAll(rest, diskFileSystem);
  journal.close();
  return problem ?? rest.map(({ path }) => path);
}

/** Undefined if there is no such file. */
function textAt(path: string, fileSystem: FileSystem): string | undefined | FileProblem {
  const source = new Files(fileSystem).source(path);
  return source instanceof FileProblem ? (source.isMissing ? undefined : source) : source.text;
}

function obstacleTo(changes: readonly FileChange[], fileSystem: FileSystem): Problem | undefined {
  for (const { path, before } of changes) {
    if (textAt(path, fileSystem) !== before)
      return new StalePlan(`${displayPath(path)} has just changed, so nothing was written. Run this again.`);
    if (fileSystem.fileStatus?.(path).readOnly)
      return new Problem(`${displayPath(path)} is read-only, so nothing was written.`);
  }
  return undefined;
}

/** If one file cannot be written, those before it are put back. */
function writeAll(changes: readonly FileChange[], fileSystem: FileSystem): Problem | undefined {
  const files = new Files(fileSystem);
  for (const [index, { path, after }] of changes.entries()) {
    const problem = files.write(path, after);
    if (!problem) continue;
    const stuck = changes.slice(0, index).filter((change) => files.write(change.path, change.before));
    const outcome =
      stuck.length === 0
        ? "Nothing was changed."
        : `These files could not be put back: ${stuck.map((change) => displayPath(change.path)).join(", ")}.`;
    return new Problem(`${displayPath(path)} could not be written (${problem.code}). ${outcome}`);
  }
  return undefined;
}
