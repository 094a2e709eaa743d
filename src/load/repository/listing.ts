import { childPath } from "../../util/paths.js";
import type { Files } from "../files.js";
import { isModuleFile } from "../folder-kinds.js";
import { UNIT_FILES } from "../terragrunt/unit-folder.js";
import { GitIgnore } from "./ignore.js";
import type { Repository } from "./repository.js";

/** They hold downloads and copies, never a project's own configuration. */
export const SKIPPED_FOLDERS: readonly string[] = [
  ".git",
  ".terraform",
  ".terragrunt-cache",
  ".terragrunt-stack",
  "node_modules",
];

/** Whether a file of this name makes its folder a module, a Stack or a unit. */
export function makesModule(name: string): boolean {
  return isModuleFile(name) || UNIT_FILES.includes(name);
}

export function holdsModule(files: Files, folder: string): boolean {
  return files.listOrEmpty(folder).some(({ name, kind }) => kind !== "directory" && makesModule(name));
}

/** What is in and below a folder. Links are not followed. */
export interface FolderContents {
  /** With the links. */
  readonly files: readonly string[];
  readonly links: readonly string[];
  /** Of the files and the folders. */
  readonly names: ReadonlySet<string>;
  /** The folders that were not entered. */
  readonly skipped: readonly string[];
}

export function listBelow(files: Files, start: string, skips: (folder: string) => boolean): FolderContents {
  const found = { files: [] as string[], links: [] as string[], names: new Set<string>(), skipped: [] as string[] };
  const waiting = [start];
  for (const folder of waiting) {
    for (const { name, kind } of files.listOrEmpty(folder)) {
      if (SKIPPED_FOLDERS.includes(name)) continue;
      const path = childPath(folder, name);
      found.names.add(name);
      if (kind === "link") found.links.push(path);
      if (kind !== "directory") found.files.push(path);
      else (skips(path) ? found.skipped : waiting).push(path);
    }
  }
  return found;
}

export function listRepository({ files, top }: Repository): FolderContents {
  const rules = GitIgnore.above(files, top).enter(top, files.listOrEmpty(top));
  return listBelow(files, top, (folder) => rules.ignores(folder, true) === true && !holdsModule(files, folder));
}
