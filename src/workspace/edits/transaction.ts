// How a change is written. Rules and upgrades propose edits. A `Transaction` refuses those to files that must not change,
// tries the rest in memory on every root that reads them, and has the `Judge` drop those that make one worse. What is
// left is an `EditPlan`, which `applyChanges` writes whole or not at all.
import { resolve } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { applyEdits } from "../../hcl/edits/apply.js";
import type { Edit } from "../../hcl/edits/edit.js";
import type { Root } from "../../load/root.js";
import { addToGroup, sortedBy } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import type { FileChange } from "./apply.js";
import { Draft, isSameList } from "./draft.js";
import { type FindErrors, Judge } from "./judge.js";
import { Readers } from "./readers.js";
import { type EditRefusal, whyNotEditable, writtenEdit } from "./refusal.js";

/** Where edits may be made. */
export interface EditScope {
  /** The folders inside which files may be changed. By default, those of the roots themselves. */
  readonly within?: string | readonly string[] | undefined;
}

/** Edits that are made in memory, and accepted only if no root in the repository gets worse. It writes nothing. */
export class Transaction {
  /** The files as they are now. */
  private readonly unchanged = new Draft();
  private accepted = this.unchanged;
  private readonly folders: ReadonlySet<string>;
  /** The text that the first edit of each file was made from, or undefined for a new file. */
  private readonly originals = new Map<string, string | undefined>();
  /** What was last made of each file. Most drafts have the same edits for it. */
  private readonly edited = new Map<string, { readonly edits: readonly Edit[]; readonly text: string }>();
  private readonly refusalAt = memoize((path: string, source: Source) =>
    whyNotEditable(this.roots[0].loader, this.folders, path, source),
  );
  private readonly judge: Judge;
  private knownReaders: Readers | undefined;

  constructor(
    private readonly roots: readonly [Root, ...Root[]],
    { within = roots.map(({ directory }) => directory) }: EditScope,
    findErrors: FindErrors,
  ) {
    this.folders = new Set([within].flat().map((folder) => roots[0].files.physicalPath(resolve(folder))));
    this.judge = new Judge(this.unchanged, findErrors, (root, tree) => this.readers.add(root, tree));
  }

  /** The files with all that has been accepted. Further edits are to be made from these. */
  get current(): Draft {
    return this.accepted;
  }

  /** What kept a part of the repository from being searched for roots. */
  get diagnostics(): readonly Diagnostic[] {
    return this.knownReaders?.diagnostics ?? [];
  }

  /** Finding them loads the whole repository, so it waits until there is something to change. */
  private get readers(): Readers {
    this.knownReaders ??= new Readers(this.roots, this.folders, this.unchanged);
    return this.knownReaders;
  }

  /** Why some edits may not be made, whatever they would do. */
  refusalOf(edits: readonly Edit[]): EditRefusal | undefined {
    for (const edit of edits.map(writtenEdit)) {
      if ("reason" in edit) return edit;
      const refusal = this.refusalAt(this.realPath(edit.source), edit.source);
      if (refusal) return refusal;
    }
    return undefined;
  }

  /** The roots of the repository that read what some edits change. */
  readersOf(edits: readonly Edit[]): Set<Root> {
    const paths = new Set(
      edits.map(writtenEdit).flatMap((edit) => ("reason" in edit ? [] : this.realPath(edit.source))),
    );
    return new Set([...paths].flatMap((path) => [...this.readers.of(path)]));
  }

  /** The current files with further edits, which must not overlap. */
  draft(proposals: readonly Proposal[]): Draft {
    const texts = new Map(this.accepted.texts);
    for (const [path, placed] of this.byFile(proposals)) {
      const edits = placed.map(({ edit }) => edit);
      const last = this.edited.get(path);
      const text = last && isSameList(last.edits, edits) ? last.text : applyEdits((edits[0] as Edit).source, edits);
      this.edited.set(path, { edits, text });
      for (const name of this.readers.namesOf(path)) texts.set(name, text);
    }
    return new Draft(texts);
  }

  /** Those that may not be made, or that change the same text as an earlier one in another way. */
  screen<P extends Proposal>(proposals: readonly P[]): Map<P, EditRefusal> {
    const refused = new Map<Proposal, EditRefusal>();
    for (const proposal of proposals) {
      const refusal = this.refusalOf(proposal.edits);
      if (refusal) refused.set(proposal, refusal);
    }
    for (const [path, placed] of this.byFile(proposals.filter((proposal) => !refused.has(proposal)))) {
      const message = `Another edit changes the same part of ${displayPath(path)}.`;
      for (const proposal of overlapping(placed)) refused.set(proposal, { reason: "overlap", path, message });
    }
    return refused as Map<P, EditRefusal>;
  }

  /** Those that make some root worse when all are made. The others need another review without them. */
  review<P extends Proposal>(proposals: readonly P[]): Map<P, EditRefusal> {
    const byFile = this.byFile(proposals);
    const byReader = new Map<Root, string[]>();
    for (const path of byFile.keys()) for (const root of this.readers.of(path)) addToGroup(byReader, root, path);
    const whole = this.draft(proposals);
    const owners = new Set([...new Set(proposals.map(({ roots }) => roots))].flatMap((roots) => [...roots]));
    const refused = new Map<Proposal, EditRefusal>();
    for (const [root, paths] of byReader) {
      if (this.judge.isUnharmed(root, whole, paths, owners.has(root.directory))) continue;
      const parts = partsFor(
        root,
        paths.flatMap((path) => byFile.get(path) ?? []),
      );
      const draftOf = (some: readonly ProposalPart[]): Draft =>
        some.length === parts.length ? whole : this.draft(some);
      for (const [{ edits, proposals: harmful }, message] of this.judge.culprits(root, parts, draftOf)) {
        const path = edits[0]?.source.filename ?? root.directory;
        for (const proposal of harmful)
          if (!refused.has(proposal)) refused.set(proposal, { reason: "worse", path, message });
      }
    }
    return refused as Map<P, EditRefusal>;
  }

  /** Takes edits that have passed a review. */
  accept(proposals: readonly Proposal[]): void {
    const { files } = this.roots[0];
    for (const [path, [first]] of this.byFile(proposals)) {
      if (!this.originals.has(path))
        this.originals.set(path, files.kind(path) === "file" ? first?.edit.source.text : undefined);
    }
    this.accepted = this.draft(proposals);
  }

  /** Accepts all that can be made together. Gives the others. */
  settle<P extends Proposal>(proposals: readonly P[]): Map<P, EditRefusal> {
    const refused = this.screen(proposals);
    for (;;) {
      const rest = proposals.filter((proposal) => !refused.has(proposal));
      const harmful = this.review(rest);
      for (const [proposal, refusal] of harmful) refused.set(proposal, refusal);
      if (harmful.size > 0) continue;
      this.accept(rest);
      return refused;
    }
  }

  /** What has been accepted, in the order of the paths. */
  changes(): FileChange[] {
    return sortedBy(this.originals, ([path]) => path)
      .map(([path, before]) => ({ path, before, after: this.accepted.texts.get(path) ?? "" }))
      .filter(({ before, after }) => before !== after);
  }

  private realPath({ filename }: Source): string {
    return this.roots[0].files.physicalPath(resolve(filename));
  }

  /** A file with several names is here under the first that an edit uses. */
  private byFile(proposals: readonly Proposal[]): Map<string, ProposedEdit[]> {
    const byFile = new Map<string, ProposedEdit[]>();
    for (const proposal of proposals) {
      for (const edit of proposal.edits.map(writtenEdit)) {
        if ("reason" in edit) continue;
        const path = this.realPath(edit.source);
        addToGroup(byFile, this.readers.namesOf(path).find((name) => byFile.has(name)) ?? path, { edit, proposal });
      }
    }
    return byFile;
  }
}

/** Edits that are made together or not at all. */
export interface Proposal {
  readonly edits: readonly Edit[];
  /** The folders of the roots that they are for. Any other root must keep the providers that it has. */
  readonly roots: ReadonlySet<string>;
}

/** An edit of a real file, and whose it is. */
export interface ProposedEdit {
  readonly edit: Edit;
  readonly proposal: Proposal;
}

/** What one root sees of some proposals, which are all the same to it. */
export interface ProposalPart extends Proposal {
  readonly proposals: Proposal[];
}

/** Groups the edits that a root reads by their proposals. Many roots may have proposed the same. */
function partsFor({ directory }: Root, placed: readonly ProposedEdit[]): ProposalPart[] {
  const byProposal = new Map<Proposal, Edit[]>();
  for (const { proposal, edit } of placed) addToGroup(byProposal, proposal, edit);
  const parts = new Map<string, ProposalPart>();
  for (const [proposal, edits] of byProposal) {
    const { roots } = proposal;
    const key = JSON.stringify([
      roots.has(directory),
      edits.map(({ source, start, end, text }) => [source.filename, start, end, text]),
    ]);
    const part = parts.get(key) ?? { edits, roots, proposals: [] };
    part.proposals.push(proposal);
    parts.set(key, part);
  }
  return [...parts.values()];
}

/** The proposals with an edit that meets an earlier one. Two insertions at one place may well add the same name. */
export function overlapping(placed: readonly ProposedEdit[]): Set<Proposal> {
  const losers = new Set<Proposal>();
  let last: ProposedEdit | undefined;
  for (const next of placed.toSorted((a, b) => a.edit.start - b.edit.start || a.edit.end - b.edit.end)) {
    const { start, end, text } = next.edit;
    const isSame = last?.edit.start === start && last.edit.end === end && last.edit.text === text;
    const meets = last && (start < last.edit.end || (start === last.edit.start && last.proposal !== next.proposal));
    if (meets && !isSame) losers.add(next.proposal);
    else last = next;
  }
  return losers;
}
