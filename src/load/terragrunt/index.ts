import type { Loader } from "../loader.js";
import { discoverUnits, type FoundUnits } from "./discovery.js";
import { Reader } from "./reader.js";
import { Unit } from "./unit.js";

export type { FoundUnits, Unit };

const readers = new WeakMap<Loader, Reader>();

function readerOf(loader: Loader): Reader {
  const { files, env, options } = loader;
  const reader = readers.get(loader) ?? new Reader({ files, env, allowedEnv: options.allowedEnv ?? [] });
  readers.set(loader, reader);
  return reader;
}

/** The unit in a folder, or the one that a stack would generate there. */
export function unitAt(loader: Loader, directory: string): Unit | undefined {
  return Unit.at(readerOf(loader), directory);
}

/** Takes the real paths of all folders that have one of Terragrunt's files. */
export function findUnits(loader: Loader, folders: readonly string[]): FoundUnits {
  return discoverUnits(readerOf(loader), folders);
}
