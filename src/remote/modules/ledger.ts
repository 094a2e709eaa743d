import { lstatSync } from "node:fs";
import { join } from "node:path";
import { field, listAt } from "../registry/json.js";
import { readJson } from "./store.js";

/** In `.terraform/modules`. It lists the folders that tftree made there, so that it never replaces anyone else's. */
export const LEDGER_NAME = ".tftree.json";
const LEDGER_FORMAT = 1;

/** A folder's name, and its `identityOf`. */
export type LedgerEntry = [name: string, identity: string];

/** Tells a folder from a later one of the same name. A rename does not change it. */
export function identityOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}-${stats.birthtimeMs}`;
}

/** The entries of a folder's ledger that still hold. */
export function readLedger(modules: string): LedgerEntry[] {
  const ledger = readJson(join(modules, LEDGER_NAME));
  if (field(ledger, "format_version") !== LEDGER_FORMAT) return [];
  const holds = (entry: unknown): entry is LedgerEntry =>
    Array.isArray(entry) && typeof entry[1] === "string" && identityOf(join(modules, String(entry[0]))) === entry[1];
  return listAt(ledger, "folders").filter(holds);
}

export function formatLedger(folders: readonly LedgerEntry[]): string {
  return JSON.stringify({ format_version: LEDGER_FORMAT, folders });
}
