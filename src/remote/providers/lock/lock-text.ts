import { join } from "node:path";
import type { Provider } from "../../../addresses/provider.js";
import type { LockFile } from "../../../load/lock-file.js";
import { LOCK_FILE_NAME } from "../../../load/root-folder.js";
import { compareText, sortedBy } from "../../../util/order.js";
import { writeWhole } from "../../../util/write-whole.js";
import type { Constraints } from "../../../versions/constraints.js";

/** What a lock file says about one provider. */
export interface Pin {
  readonly provider: Provider;
  readonly version: string;
  readonly constraints: Constraints | undefined;
  readonly hashes: readonly string[];
}

const HEADER = '# Provider versions and checksums, written by "tftree lock".\n# Edits by hand may be lost.\n';

function literal(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, "$1$1{");
}

function formatPin({ provider, version, constraints, hashes }: Pin): string {
  const lines =
    constraints && !constraints.isEmpty
      ? [`version     = "${version}"`, `constraints = "${constraints}"`]
      : [`version = "${version}"`];
  const sorted = [...new Set(hashes)].sort(compareText);
  if (sorted.length > 0) lines.push("hashes = [", ...sorted.map((hash) => `  ${literal(hash)},`), "]");
  return `\nprovider "${provider}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

function formatPins(pins: Iterable<Pin>): string {
  return sortedBy(pins, ({ provider }) => provider.toString().replaceAll("/", "\0"))
    .map(formatPin)
    .join("");
}

/** Writes a root's lock file, unless it says the same already. An existing file keeps its opening comment. */
export function writeLockFile(directory: string, before: LockFile | undefined, pins: Iterable<Pin>): boolean {
  const text = formatPins(pins);
  if (text === formatPins(before?.entries.values() ?? [])) return false;
  const header = before?.source.text.match(/^\uFEFF?((?:(?:#|\/\/).*\r?\n)+)/)?.[1]?.replaceAll("\r", "") ?? HEADER;
  writeWhole(join(directory, LOCK_FILE_NAME), header + text);
  return true;
}
