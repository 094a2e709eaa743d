import { stepsOfTarget } from "../../addresses/target.js";
import type { File } from "../../config/file.js";
import type { Source } from "../../diagnostics/source.js";
import type { Edit } from "../../hcl/edits/edit.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import { addBlocks } from "../../hcl/edits/write.js";
import { Comparison } from "../../instances/changes/compare.js";
import { type MissingMove, missingMoves } from "../../instances/changes/moved-blocks.js";
import { describeAddress } from "../../instances/errors/moves.js";
import { formatPattern, type Pattern } from "../../instances/moves.js";
import { loadDeployment } from "../../load/read-root.js";
import { repositoryOf } from "../../load/repository/index.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { outermostRemote } from "../../requirements/explain.js";
import { groupBy } from "../../util/collections.js";
import { instancesToCompare, type PlanPair, planPairs } from "../resource-changes.js";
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

function allPlansOf(root: Root): LoadedRoot[] {
  return root.deployments().map((deployment) => loadDeployment(root, deployment));
}

function compare({ before, after }: PlanPair): [Comparison, LoadedRoot][] {
  const [former, present] = [instancesToCompare(before), instancesToCompare(after)];
  if (!after || !former || !present || former.isTooLarge() || present.isTooLarge()) return [];
  return [[new Comparison(former, present), after]];
}

function isTracked({ filename }: Source, { files, directory }: Root): boolean {
  return repositoryOf(files, directory).tracks(files.physicalPath(filename));
}

/** Whether `TF_VAR_*` or an untracked file sets a variable. A key from there may be secret, and differ for others. */
function hasOutsideValues(plan: LoadedRoot): boolean {
  const { config } = plan;
  const inputs = [...config.module.variables.keys()].flatMap((name) => config.inputs.variables?.get(name) ?? []);
  return inputs.some((input) =>
    "expression" in input ? !isTracked(input.source, plan) : "origin" in input && input.origin === "environment",
  );
}

/** Whether a block that is there already leads away from the new one's target, or says the same to no effect. */
function clashes({ holder, from, to }: MissingMove): boolean {
  return holder.module.moved.some((block) => {
    const [start, end] = [block.from, block.to].map((target) => formatPattern(stepsOfTarget(target)));
    return start === formatPattern(to) || (start === formatPattern(from) && end === formatPattern(to));
  });
}

/** A change renames a resource, so that its plan would destroy it and make it again. */
export const missingMovedBlock = builtInRule("missing-moved-block", {
  fixable: true,
  root(root, report) {
    if (!root.former) return;
    const sides = { before: root.former, after: root, deployments: [] };
    const planOf = new Map(planPairs(sides).flatMap(compare));
    if ([...planOf.keys()].every(({ renames }) => renames.length === 0)) return;
    // A block must also be right for the deployments that this check leaves out.
    const names = new Set(Array.from(planOf.values(), ({ deployment }) => deployment?.name));
    const isLeftOut = ({ after }: PlanPair): boolean => !names.has(after?.deployment?.name);
    const others = planPairs(sides, allPlansOf).filter(isLeftOut).flatMap(compare);
    const moves = missingMoves([...planOf.keys(), ...others.map(([comparison]) => comparison)], {
      isEditable: (node) => !outermostRemote(node),
      isRootShared:
        root.kind !== "folder" || root.role.kind === "library" || [...planOf.values()].some(hasOutsideValues),
    }).filter(({ comparisons }) => comparisons.some((comparison) => planOf.has(comparison)));

    const isToFix = (move: MissingMove): boolean =>
      move.isCertain && !clashes(move) && !root.isOff("missing-moved-block", move.range);
    for (const [file, group] of groupBy(moves, (move) => (isToFix(move) ? fileFor(move) : undefined))) {
      const edit = file && editFor(file, group);
      for (const { from, to, range, scope, comparisons } of group) {
        const advice = file ? "Add a moved block, as --fix does." : "If they are one thing, add a moved block.";
        const deployments = comparisons.flatMap((comparison) => planOf.get(comparison) ?? []).map(deploymentOf);
        const [was, is] = [from, to].map((end) => describeAddress(end, scope, (source) => isTracked(source, root)));
        report(range, `${was} would be destroyed, and ${is} made in its place. ${advice}`, { edit, deployments });
      }
    }
  },
});
