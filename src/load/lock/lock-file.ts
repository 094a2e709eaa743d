import { type Provider, parseProviderSource } from "../../addresses/provider.js";
import { Decoder } from "../../config/decoder.js";
import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import { type Range, type Source, span } from "../../diagnostics/source.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../../engines/engines.js";
import { parseNative } from "../../hcl/parse.js";
import type { Schema } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import { Problem, quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { parseVersion } from "../../versions/version.js";
import { FileProblem, Files } from "../files/files.js";
import type { Root } from "../root.js";

/** One `provider` block of a lock file. */
export interface LockEntry {
  readonly provider: Provider;
  readonly version: string;
  /** What the configuration asked for when the entry was written. The engines never test it. */
  readonly constraints: Constraints | undefined;
  /** As written, with their schemes: `h1:…`, `zh:…` */
  readonly hashes: readonly string[];
  /** The type and label of the block. */
  readonly range: Range;
  readonly versionRange: Range;
  readonly block: Block;
}

/** A `.terraform.lock.hcl`. If it has diagnostics the engine refuses it, and `entries` holds what could be read. */
export interface LockFile {
  readonly source: Source;
  /** By FQN, in the file's order. */
  readonly entries: ReadonlyMap<string, LockEntry>;
  readonly diagnostics: readonly Diagnostic[];
}

// The engines pass over `module` blocks, which are kept for later releases.
const FILE_SCHEMA: Schema = { blocks: { provider: ["address"], module: ["path"] } };
const ENTRY_SCHEMA: Schema = { attributes: ["version", "constraints", "hashes"], required: ["version"] };

/** @internal The lock file as it is now, whatever the root's loader remembers: another program may have made it since. */
export function currentLockFile({ files, lockFilePath, engine }: Root): LockFile | undefined {
  return lockFileOf({ files: new Files(files.fileSystem), lockFilePath, engine });
}

/** @internal The lock file of a root, or undefined if it has none. */
export function lockFileOf(root: Pick<Root, "files" | "lockFilePath" | "engine">): LockFile | undefined {
  const { files, lockFilePath: path, engine } = root;
  const source = files.source(path);
  if (!(source instanceof FileProblem)) return parseLockFile(source, engine);
  if (source.isMissing || source.code === "ENOTDIR") return undefined;
  const problem = source.toDiagnostic();
  return { source: (problem.range as Range).source, entries: new Map(), diagnostics: [problem] };
}

/** Parses a lock file as strictly as the engines do. Every problem has the code `lock-invalid`. */
export function parseLockFile(source: Source, engine: EngineName = DEFAULT_ENGINE): LockFile {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const decoder = new Decoder(ENGINES[engine], (_code, ...rest) => report("lock-invalid", ...rest));
  const entries = new Map<string, LockEntry>();
  for (const block of decoder.read(parseNative(source, decoder.report), FILE_SCHEMA).blocks) {
    const entry = block.type === "provider" && decodeEntry(block, decoder);
    if (!entry) continue;
    const first = entries.get(entry.provider.toString());
    if (first) {
      const related = [{ message: "The first one is here", range: first.range }];
      report("lock-invalid", entry.range, `${entry.provider} is locked twice. Remove one entry.`, related);
    } else {
      entries.set(entry.provider.toString(), entry);
    }
  }
  return { source, entries, diagnostics };
}

function decodeEntry(block: Block, decoder: Decoder): LockEntry | undefined {
  /** The engines accept only the spelling that they write themselves. */
  const canonical = <T extends object>(
    text: string | undefined,
    range: Range,
    parse: (text: string) => T | Problem,
  ) => {
    if (text === undefined) return undefined;
    const parsed = parse(text);
    if (parsed instanceof Problem) return void decoder.report("lock-invalid", range, parsed.message);
    if (parsed.toString() !== text) {
      decoder.report("lock-invalid", range, `A lock file takes only the canonical form: write ${quote(`${parsed}`)}.`);
    }
    return parsed;
  };
  const content = decoder.read(block.body, ENTRY_SCHEMA);
  const versionAttribute = content.get("version");
  const constraintsAttribute = content.get("constraints");
  const versionRange = span(versionAttribute?.expression ?? block.header);
  const provider = canonical(block.labels[0], block.header, (text) => parseLockable(text, decoder.engine.name));
  const version = canonical(decoder.string(versionAttribute), versionRange, (text) => parseVersion(text, "provider"));
  const constraints =
    constraintsAttribute &&
    canonical(decoder.string(constraintsAttribute) || undefined, constraintsAttribute.expression, (text) =>
      Constraints.parse(text, "provider"),
    );
  const hashes = decodeHashes(content.get("hashes"), decoder);
  if (!provider || !version) return undefined;
  return { provider, version: version.toString(), constraints, hashes, range: block.header, versionRange, block };
}

function parseLockable(text: string, engine: EngineName): Provider | Problem {
  const provider = parseProviderSource(text, engine);
  if (provider instanceof Problem || !(provider.isBuiltIn || provider.isLegacy)) return provider;
  return new Problem(`${provider} is never installed, so it cannot be locked. Remove this entry.`);
}

function decodeHashes(attribute: Attribute | undefined, decoder: Decoder): string[] {
  if (attribute?.expression.kind === "tuple" && attribute.expression.items.length === 0) {
    decoder.report("lock-invalid", attribute.expression, 'List at least one hash, or remove "hashes".');
  }
  return decoder.list(attribute).flatMap((item) => {
    const hash = decoder.primitive("hashes", item, decoder.constant(item), "string");
    if (hash?.kind !== "string") return [];
    if (hash.value.indexOf(":") > 0) return [hash.value];
    decoder.report("lock-invalid", item, 'A hash starts with its scheme, such as "h1:" or "zh:".');
    return [];
  });
}
