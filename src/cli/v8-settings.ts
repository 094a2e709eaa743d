// The command owns its process, so it may tune V8 for the size of the job. The library never does.
import { setFlagsFromString } from "node:v8";

const MANY_FOLDERS = 2000;

let savesMemory = false;

/** V8 lets a large heap double before it collects, which is quicker but can take a CI runner's last gigabyte. */
export function prepareForFolders(count: number): void {
  if (savesMemory || count < MANY_FOLDERS) return;
  savesMemory = true;
  setFlagsFromString("--heap-growing-percent=10");
}
