import type { Provider } from "../../../addresses/provider.js";
import { stringLiteral } from "../../../hcl/edits/new-text.js";
import type { LockFile } from "../../../load/lock-file.js";
import { compareText, sortedBy } from "../../../util/order.js";
import type { Constraints } from "../../../versions/constraints.js";

/** What a lock file says about one provider. */
export interface Pin {
  readonly provider: Provider;
  readonly version: string;
  readonly constraints: Constraints | undefined;
  readonly hashes: readonly string[];
}

const HEADER = '# Provider versions and checksums, written by "tftree lock".\n# Edits by hand may be lost.\n';

function formatPin({ provider, version, constraints, hashes }: Pin): string {
  const lines =
    constraints && !constraints.isEmpty
      ? [`version     = "${version}"`, `constraints = "${constraints}"`]
      : [`version = "${version}"`];
  const sorted = [...new Set(hashes)].sort(compareText);
  if (sorted.length > 0) lines.push("hashes = [", ...sorted.map((hash) => `  ${stringLiteral(hash)},`), "]");
  return `\nprovider "${provider}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

function formatPins(pins: Iterable<Pin>): string {
  // The engines order by host, then namespace, then type.
  return sortedBy(pins, ({ provider }) => provider.toString().replaceAll("/", "\0"))
    .map(formatPin)
    .join("");
}

/** The text of a lock file with these pins, unless it says the same already. An existing file keeps its opening comment. */
export function changedLockText(before: LockFile | undefined, pins: Iterable<Pin>): string | undefined {
  const text = formatPins(pins);
  if (text === formatPins(before?.entries.values() ?? [])) return undefined;
  const header = before?.source.text.match(/^\uFEFF?((?:(?:#|\/\/).*\r?\n)+)/)?.[1]?.replaceAll("\r", "") ?? HEADER;
  return header + text;
}
