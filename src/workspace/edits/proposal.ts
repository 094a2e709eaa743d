import type { Edit } from "../../hcl/edits/edit.js";
import type { Root } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";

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
export function partsFor({ directory }: Root, placed: readonly ProposedEdit[]): ProposalPart[] {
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
