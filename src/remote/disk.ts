import { diskFileSystem } from "../load/file-system.js";
import { Files } from "../load/files.js";
import { Memo } from "../load/memo.js";

/** This machine's own files, such as settings and mirrors, wherever the roots are. It remembers what it has seen. */
export function diskFiles(): Files {
  return new Files(diskFileSystem, new Memo());
}
