import type { FileAccess } from "../hcl/functions/index.js";
import type { Files } from "./files.js";
import { fileAccessIn, repositoryOf } from "./repository/index.js";

export function confinedFiles(files: Files, top: string): FileAccess {
  return fileAccessIn(
    repositoryOf(files, top, () => top),
    top,
  );
}
