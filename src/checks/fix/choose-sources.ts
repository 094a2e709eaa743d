import { addToGroup } from "../../util/groups.js";
import type { Evidence, Omission } from "./evidence.js";

/** One local name of one folder, and what each root that uses the folder takes it for. */
export interface OpenName {
  readonly name: string;
  readonly uses: { readonly evidence: Evidence; readonly omission: Omission }[];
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
  allEvidence: Iterable<Evidence>,
  mayDeclare: (open: OpenName, source: string) => boolean,
): Map<OpenName, string> {
  const openNames = new Map<string, OpenName>();
  const namesOf = new Map<Evidence, OpenName[]>();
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
