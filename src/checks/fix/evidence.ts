// Which source an undeclared provider name should get: what each root takes it for, and what they agree on.
import { impliedProvider } from "../../addresses/provider.js";
import type { Module } from "../../config/module.js";
import { type Range, writtenRange } from "../../diagnostics/source.js";
import { isIgnoredForUser } from "../../load/repository/index.js";
import type { LoadedRoot } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";
import { isWithin } from "../../util/paths.js";
import { isHashiCorpProvider, type NameInDoubt, namesInDoubt } from "../provider-uses.js";
import { downloadedFiles, factsOf, type RootFacts } from "../root-context.js";
import { providerSourceMismatch, undeclaredProvider } from "../rules/providers.js";
import { type RuleSwitches, severityAt } from "../severities.js";

/** A module that gives no source for a name, and whether that is a finding which is not turned off. */
interface Omission {
  readonly module: Module;
  readonly countsIfUndeclared: boolean;
  readonly countsIfMismatched: boolean;
}

/** What one root takes a local name for. */
export interface SourceEvidence {
  readonly root: string;
  readonly name: string;
  /** The source that the name has where none is given. */
  readonly implied: string;
  readonly sources: Set<string>;
  readonly omissions: readonly Omission[];
}

/** For each name that a local module of a root gives no source. */
export function evidenceOf(given: LoadedRoot, switches: RuleSwitches): SourceEvidence[] {
  const root = factsOf(given);
  const isDownloadedFile = downloadedFiles(root);
  return namesInDoubt(root).map((doubt) => ({
    root: root.directory,
    name: doubt.name,
    implied: impliedProvider(doubt.name, root.engine).display(root.engine),
    sources: likelySources(doubt, root),
    omissions: doubt.fallbacks
      .filter(({ node, range }) => !root.isDownloaded(node) && !isDownloadedFile(range.source))
      .map(({ node: { module }, range }) => ({
        module,
        countsIfUndeclared:
          !module.requiredProviders.has(doubt.name) &&
          severityAt(undeclaredProvider, range, root, switches) !== undefined,
        countsIfMismatched: severityAt(providerSourceMismatch, range, root, switches) !== undefined,
      })),
  }));
}

/** What the tree declares for a name, and the implied provider where that is known to exist and may be meant. */
function likelySources({ name, declared }: NameInDoubt, root: RootFacts): Set<string> {
  const { config, engine, lockFile, files, dataDirectory } = root;
  const implied = impliedProvider(name, engine);
  const isPersonal = (range: Range): boolean => {
    const { filename } = writtenRange(range).source;
    return !isWithin(filename, dataDirectory) && isIgnoredForUser(files, filename);
  };
  const sources = [...declared.values()].filter(({ range }) => !isPersonal(range)).map(({ provider }) => provider);
  const exists = implied.isBuiltIn || isHashiCorpProvider(name) || lockFile?.entries.has(implied.toString());
  // The root speaks for its tree. One module that prefers a fork of "aws" does not speak for the others.
  if (exists && config.module.requiredProviders.get(name)?.source === undefined) sources.push(implied);
  return new Set(sources.map((provider) => provider.display(engine)));
}

/** One local name of one folder, and what each root that uses the folder takes it for. */
export interface OpenName {
  readonly name: string;
  readonly uses: { readonly evidence: SourceEvidence; readonly omission: Omission }[];
}

/** The one source that all roots agree on, if the name is a finding in one of them. */
function agreedSource({ uses }: OpenName): string | undefined {
  const [source, ...others] = new Set(uses.flatMap(({ evidence }) => [...evidence.sources]));
  // A mismatch that is turned off is meant, and declaring the other source would change the provider.
  const isFinding = uses.some(({ evidence, omission }) =>
    source === evidence.implied ? omission.countsIfUndeclared : omission.countsIfMismatched,
  );
  return others.length === 0 && isFinding ? source : undefined;
}

/** The source to write for each name that has a clear one. `mayDeclare` is asked once for each. */
export function chooseSources(
  allEvidence: Iterable<SourceEvidence>,
  mayDeclare: (open: OpenName, source: string) => boolean,
): Map<OpenName, string> {
  const openNames = new Map<string, OpenName>();
  const namesOf = new Map<SourceEvidence, OpenName[]>();
  for (const evidence of allEvidence) {
    for (const omission of evidence.omissions) {
      const key = `${omission.module.directory}:${evidence.name}`;
      const open = openNames.get(key) ?? { name: evidence.name, uses: [] };
      open.uses.push({ evidence, omission });
      openNames.set(key, open);
      addToGroup(namesOf, evidence, open);
    }
  }

  const chosen = new Map<OpenName, string>();
  const decided = new Set<OpenName>();
  // A source that a shared module is given speaks for the same name in all its other callers.
  for (let waiting = new Set(openNames.values()); waiting.size > 0; ) {
    const agreed = [...waiting]
      .filter((open) => !decided.has(open))
      .map((open) => ({ open, source: agreedSource(open) }));
    waiting = new Set();
    for (const { open, source } of agreed) {
      if (source === undefined) continue;
      decided.add(open);
      if (!mayDeclare(open, source)) continue;
      chosen.set(open, source);
      for (const { evidence } of open.uses) {
        if (evidence.sources.has(source)) continue;
        evidence.sources.add(source);
        for (const other of namesOf.get(evidence) ?? []) waiting.add(other);
      }
    }
  }
  return chosen;
}
