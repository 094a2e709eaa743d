import type { File } from "../../config/file.js";
import type { Edit } from "../../hcl/edits/edit.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import { addBlocks } from "../../hcl/edits/write.js";
import { Comparison } from "../../instances/changes/compare.js";
import { type MissingMove, missingMoves } from "../../instances/changes/moved-blocks.js";
import { describeAddress } from "../../instances/errors/moves.js";
import { formatPattern, type Pattern } from "../../instances/moves.js";
import { outermostRemote } from "../../requirements/explain.js";
import { groupBy } from "../../util/collections.js";
import { instancesToCompare, planPairs } from "../resource-changes.js";
import { builtInRule } from "../rule.js";
import { deploymentOf } from "./values/findings.js";

/** A file such as moved.tf if the module has one, else that of the renamed block. */
function fileFor({ holder, range }: MissingMove): File | undefined {
  const files = holder.module.files.filter(({ isOverride, source }) => !isOverride && !source.pieces);
  const ofBlock = files.find(({ source }) => source === range.source);
  const candidates = [files.findLast(({ source }) => /\bmoved?s?\.\w+$/.test(source.filename)), ofBlock, ...files];
  return candidates.find((file) => file && !file.source.isJson) ?? ofBlock;
}

/** One edit adds all the blocks of a file, since edits at one place would each take a pass. */
function editFor({ body, source }: File, moves: readonly MissingMove[]): Edit {
  const text = (end: Pattern): string => (source.isJson ? stringLiteral(formatPattern(end)) : formatPattern(end));
  const blocks = moves.map(({ from, to }) => ({ type: "moved", attributes: { from: text(from), to: text(to) } }));
  return addBlocks(body, blocks);
}

/** A change renames a resource, so that its plan would destroy it and make it again. */
export const missingMovedBlock = builtInRule("missing-moved-block", {
  fixable: true,
  root(root, report) {
    if (!root.former) return;
    const plans = planPairs({ before: root.former, after: root, deployments: [] }).flatMap(({ before, after }) => {
      const [former, present] = [instancesToCompare(before), instancesToCompare(after)];
      if (!after || !former || !present || former.isTooLarge() || present.isTooLarge()) return [];
      return [[new Comparison(former, present), after] as const];
    });
    const planOf = new Map(plans);
    const moves = missingMoves([...planOf.keys()], {
      isEditable: (node) => !outermostRemote(node),
      isRootShared: root.kind !== "folder" || root.role.kind === "library",
    });

    const isToFix = ({ isCertain, range }: MissingMove): boolean =>
      isCertain && !root.isOff("missing-moved-block", range);
    for (const [file, group] of groupBy(moves, (move) => (isToFix(move) ? fileFor(move) : undefined))) {
      const edit = file && editFor(file, group);
      for (const { from, to, range, scope, comparisons } of group) {
        const advice = file ? "Add a moved block, as --fix does." : "If they are one thing, add a moved block.";
        const deployments = comparisons.flatMap((comparison) => planOf.get(comparison) ?? []).map(deploymentOf);
        const [was, is] = [from, to].map((end) => describeAddress(end, scope));
        report(range, `${was} would be destroyed, and ${is} made in its place. ${advice}`, { edit, deployments });
      }
    }
  },
});
