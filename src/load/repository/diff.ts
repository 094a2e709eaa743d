import { existsSync } from "node:fs";
import { join } from "node:path";
import { Problem } from "../../util/wording.js";
import { git, gitBytes, listFiles } from "./git.js";

/** What a commit has at a path where the working tree has something else. */
export interface FormerEntry {
  readonly kind: "absent" | "file" | "link" | "submodule";
  readonly object: string;
  /** The top of the working tree whose repository holds the object. */
  readonly repository: string;
}

/** No setting of the repository may hide or reshape a path. */
const DIFF = ["-c", "diff.autoRefreshIndex=true", "diff", "-z", "--no-relative", "--ignore-submodules=none"];
const KINDS_BY_MODE = new Map<string, FormerEntry["kind"]>([
  ["000000", "absent"],
  ["120000", "link"],
  ["160000", "submodule"],
]);

/** Each absolute path at which a working tree differs from a commit. Untracked files count, and ignored ones do not. */
export function differences(repository: string, commit: string): Map<string, FormerEntry> | Problem {
  const untracked = listFiles(repository, "--others", "--exclude-standard");
  if (untracked instanceof Problem) return untracked;
  const tracked = git(repository, ...DIFF, "--raw", "--no-abbrev", "--no-renames", commit, "--");
  if (tracked instanceof Problem) return tracked;

  const entries = new Map<string, FormerEntry>();
  for (const name of untracked) {
    entries.set(join(repository, name.replace(/\/$/, "")), { kind: "absent", object: "", repository });
  }
  for (const [, mode = "", object = "", name = ""] of tracked.matchAll(/:(\d+) \d+ (\w+) \w+ \w+\0([^\0]*)\0/g)) {
    entries.set(join(repository, name), { kind: KINDS_BY_MODE.get(mode) ?? "file", object, repository });
  }
  return entries;
}

/** Replaces each submodule with the differences inside it, if it is checked out and has its former commit. */
export function enterSubmodules(entries: ReadonlyMap<string, FormerEntry>): Map<string, FormerEntry> {
  const entered = new Map<string, FormerEntry>();
  for (const [path, entry] of entries) {
    const isCheckedOut = entry.kind === "submodule" && existsSync(join(path, ".git"));
    const inner = isCheckedOut ? differences(path, entry.object) : undefined;
    if (inner === undefined || inner instanceof Problem) entered.set(path, entry);
    else for (const [innerPath, innerEntry] of enterSubmodules(inner)) entered.set(innerPath, innerEntry);
  }
  return entered;
}

/** The former path of each tracked file that Git finds to be renamed, by its present path. */
export function trackedRenames(repository: string, commit: string): Map<string, string> {
  const output = git(repository, ...DIFF, "--name-status", "--find-renames", "-l0", "--diff-filter=R", commit, "--");
  const pairs = output instanceof Problem ? [] : output.matchAll(/R\d+\0([^\0]*)\0([^\0]*)\0/g);
  return new Map(Array.from(pairs, ([, from = "", to = ""]) => [join(repository, to), join(repository, from)]));
}

/** The contents of many objects, from one run of Git. One that the repository lacks is left out. */
export function readObjects(repository: string, objects: readonly string[]): Map<string, Uint8Array> {
  const contents = new Map<string, Uint8Array>();
  const output = gitBytes(repository, ["cat-file", "--batch", "--buffer"], `${objects.join("\n")}\n`);
  if (output instanceof Problem) return contents;
  // Each is a line "OBJECT TYPE SIZE" and then its bytes and a line break, or a line "OBJECT missing".
  const decoder = new TextDecoder();
  for (let start = 0; start < output.length; ) {
    const headerEnd = output.indexOf(0x0a, start);
    const [object = "", , size] = decoder.decode(output.subarray(start, headerEnd)).split(" ");
    start = headerEnd + 1;
    if (size === undefined) continue;
    contents.set(object, output.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return contents;
}
