import type { FileAccess, Refusal } from "../../hcl/functions/files.js";

const LATE: Refusal = { refused: "the file may be there by the time of the plan" };

/** File access in which a missing file is unknown, and so no error, if `mayAppear` says so of its absolute path. */
export function withLateFiles(files: FileAccess, mayAppear: (path: string) => boolean): FileAccess {
  const missing = (path: string): Refusal | undefined => {
    const absolute = files.absolute(path);
    return typeof absolute === "string" && mayAppear(absolute) ? LATE : undefined;
  };
  return {
    ...files,
    read: (path) => files.read(path) ?? missing(path),
    kind: (path) => files.kind(path) ?? missing(path),
  };
}
