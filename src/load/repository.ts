import type { Files } from "./files.js";
import { repositoryOf } from "./repository/repository.js";

export { lookUpwards } from "./repository/repository.js";

export function enclosingRepository(files: Files, folder: string): string | undefined {
  const { isGit, top } = repositoryOf(files, folder);
  return isGit ? top : undefined;
}
