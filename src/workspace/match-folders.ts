import { basename, resolve } from "node:path";
import fastGlob from "fast-glob";
import type { Loader } from "../load/loader.js";
import { exclusions } from "../load/repository/path-rules.js";
import { compareText } from "../util/collections.js";
import { withSlashes } from "../util/paths.js";
import { Search, type SearchResult, type VisibleEntry } from "./search.js";

// A glob's `*` stops at line breaks and reads a backslash as a separator, so names are shown to it with those coded.
const encode = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, (odd) => `\0${odd.charCodeAt(0)}\0`);
const decode = (path: string): string => path.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));

const yes = (): boolean => true;
const no = (): boolean => false;
const PLAIN = { isSymbolicLink: no, isBlockDevice: no, isCharacterDevice: no, isFIFO: no, isSocket: no };

/** As much of `fs.Dirent` and `fs.Stats` as fast-glob uses. */
function toDirent({ name, isFolder }: VisibleEntry): object {
  return { name: encode(name), isDirectory: isFolder ? yes : no, isFile: isFolder ? no : yes, ...PLAIN };
}

/** The folders that a glob fits, from the working directory. The glob sees only what a search would. */
export function matchFolders(
  loader: Loader,
  glob: string,
  exclude: readonly string[],
): Pick<SearchResult, "folders" | "diagnostics"> {
  const cwd = resolve();
  const search = new Search(loader, exclusions(exclude, [cwd]), undefined);
  const statSync = (path: string): object =>
    toDirent({ name: basename(path), isFolder: search.isFolder(decode(path)) });
  const readdirSync = (path: string): object[] => {
    const folder = search.realFolder(decode(path));
    return folder === undefined ? [] : search.list(folder).map(toDirent);
  };
  const fs = { readdirSync, statSync, lstatSync: statSync } as unknown as fastGlob.FileSystemAdapter;
  const pattern = withSlashes(glob).replace(/(?<=.)\/+$/, "");
  // As in a shell, `infra/**` takes in `infra`.
  const patterns = pattern.endsWith("**") ? [pattern, pattern.slice(0, -3) || "."] : [pattern];
  const folders = patterns
    .flatMap((item) => fastGlob.sync(item, { cwd, onlyDirectories: true, fs }))
    .map((path) => resolve(cwd, decode(path)))
    .filter((folder) => !search.excluded.some((rules) => rules.verdict(folder, true)))
    .map((folder) => loader.files.realPath(folder))
    .filter((real) => typeof real === "string");
  return { folders: [...new Set(folders)].sort(compareText), diagnostics: search.diagnostics };
}
