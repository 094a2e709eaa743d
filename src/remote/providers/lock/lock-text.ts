// Writes a lock file as the engines lay it out, with the comments and line ends that it had.
import type { Provider } from "../../../addresses/provider.js";
import { lineEndOf } from "../../../hcl/edits/edit.js";
import { stringLiteral } from "../../../hcl/edits/new-text.js";
import type { LockFile } from "../../../load/lock/lock-file.js";
import type { Root } from "../../../load/root.js";
import { compareText, sortedBy } from "../../../util/collections.js";
import type { Constraints } from "../../../versions/constraints.js";
import { planAndApply } from "../../../workspace/edits/apply.js";
import { InstallError } from "../../failure.js";

/** What a lock file says about one provider. */
export interface Pin {
  readonly provider: Provider;
  readonly version: string;
  readonly constraints: Constraints | undefined;
  readonly hashes: readonly string[];
}

const HEADER = '# Provider versions and checksums, written by "tftree lock".\n# Edits by hand may be lost.\n';
const OPENING_COMMENT = /^(?:(?:#|\/\/).*\n|\/\*(?:(?!\*\/)[\s\S])*\*\/[ \t]*\n)+/;
/** A comment, a line end, or what a line of the usual layout starts with. */
const TOKEN = /#.*|\/\/.*|\/\*[\s\S]*?\*\/|\n|provider\s*"[^"\n]*"|=\s*"[^"\n]*"|"[^"\n]*"|\w+|[\]}]/g;

/** The comments above one line of an entry, and those at its end. */
interface LineComments {
  readonly above: string[];
  readonly after: string[];
}

function linesOf({ provider, version, constraints, hashes }: Pin): string[] {
  const lines =
    constraints && !constraints.isEmpty
      ? [`version     = "${version}"`, `constraints = "${constraints}"`]
      : [`version = "${version}"`];
  const sorted = [...new Set(hashes)].sort(compareText);
  if (sorted.length > 0) lines.push("hashes = [", ...sorted.map((hash) => `  ${stringLiteral(hash)},`), "]");
  return [`provider "${provider}" {`, ...lines.map((line) => `  ${line}`), "}"];
}

/** The comments of a lock file, by entry and then by the first token of their line, such as `version` or a hash. */
function readComments(text: string): { byEntry: Map<string, Map<string, LineComments>>; atEnd: string[] } {
  const byEntry = new Map<string, Map<string, LineComments>>();
  let entry = new Map<string, LineComments>();
  let above: string[] = [];
  let line: LineComments | undefined;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "\n") line = undefined;
    else if (/^[#/]/.test(token)) (line?.after ?? above).push(token.trimEnd());
    else if (!token.startsWith("=")) {
      const address = /^provider\s*"(.*)"/.exec(token)?.[1];
      if (address) {
        entry = new Map();
        byEntry.set(address, entry);
      }
      line = { above, after: [] };
      entry.set(address ? "provider" : token, line);
      above = [];
    }
  }
  return { byEntry, atEnd: above };
}

/** A comment at the end of a line goes when that line does. One above such a line moves to the end of the entry. */
function withComments(lines: readonly string[], comments: ReadonlyMap<string, LineComments> = new Map()): string[] {
  const keys = lines.map((line) => /"[^"]*"|\w+|[\]}]/.exec(line)?.[0] ?? "");
  const orphans = [...comments].flatMap(([key, { above }]) => (keys.includes(key) ? [] : above));
  return lines.flatMap((line, index) => {
    const { above = [], after = [] } = comments.get(keys[index] as string) ?? {};
    const indent = line === "}" ? "  " : line.slice(0, line.length - line.trimStart().length);
    const ownLines = line === "}" ? [...orphans, ...above] : above;
    return [...ownLines.map((comment) => indent + comment), [line, ...after].join(" ")];
  });
}

/** The engines order by host, then namespace, then type. */
function inOrder(pins: Iterable<Pin>): Pin[] {
  return sortedBy(pins, ({ provider }) => provider.toString().replaceAll("/", "\0"));
}

/** The text of a lock file with these pins, unless it says the same already. It keeps comments and line ends. */
export function changedLockText(before: LockFile | undefined, pins: readonly Pin[]): string | undefined {
  const plainText = (some: Iterable<Pin>): string => inOrder(some).flatMap(linesOf).join("\n");
  if (plainText(pins) === plainText(before?.entries.values() ?? [])) return undefined;
  const { text = "", contentStart = 0 } = before?.source ?? {};
  const old = text.slice(contentStart).replaceAll("\r\n", "\n");
  const header = OPENING_COMMENT.exec(old)?.[0];
  const { byEntry, atEnd } = readComments(old.slice(header?.length));
  const entries = inOrder(pins).map((pin) => {
    // An entry may have moved to the other engine's registry.
    const { namespace, type } = pin.provider;
    const moved = [...byEntry.keys()].find(
      (address) => address.endsWith(`/${namespace}/${type}`) && !pins.some(({ provider }) => `${provider}` === address),
    );
    return withComments(linesOf(pin), byEntry.get(`${pin.provider}`) ?? byEntry.get(moved ?? ""));
  });
  const paragraphs = [...entries, atEnd].filter((lines) => lines.length > 0).map((lines) => `\n${lines.join("\n")}\n`);
  return text.slice(0, contentStart) + [header ?? HEADER, ...paragraphs].join("").replaceAll("\n", lineEndOf(text));
}

/** A change to a lock file. */
export interface LockChange {
  /** The file's text when the change was worked out. Undefined if there was no file. */
  readonly before: string | undefined;
  /** Its new text. Undefined if it stays as it is. */
  readonly text: string | undefined;
}

/** Works out a change and writes it. If another run has written the file meanwhile, neither loses its hashes. */
export async function updateLockFile<T extends LockChange>(root: Root, makeChange: () => T | Promise<T>): Promise<T> {
  const { loader, lockFilePath: path } = root;
  const { plan, problem } = await planAndApply(async () => {
    const change = await makeChange();
    const changes = change.text === undefined ? [] : [{ path, before: change.before, after: change.text }];
    return { change, changes, fileSystem: loader.options.fileSystem };
  });
  if (problem) throw new InstallError("install-failed", problem.message);
  if (plan.changes.length > 0) loader.invalidate(path);
  return plan.change;
}
