// The errors that a plan meets in `moved` and `removed` blocks.

import { type AddressStep, formatSteps, stepsOfTarget } from "../../addresses/target.js";
import type { Config } from "../../config/config.js";
import type { PlanScope } from "../../config/scope/plan/plan-scope.js";
import type { Related, Report } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { memoize } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import {
  blockAt,
  formatPattern,
  hasInstance,
  type MoveStatement,
  moveStatements,
  orderMoves,
  type Pattern,
} from "../moves.js";

/** An address for a message, which shows a computed key only if that may be quoted. */
export function describeAddress(steps: Pattern, scope: PlanScope, isOpenFile?: (source: Source) => boolean): string {
  const stepText = (step: Pattern[number]): string =>
    typeof step.key === "string" ? `${step.name}[${quote(step.key)}]` : formatPattern([step]);
  return scope.discreetly(() => steps.map(stepText).join("."), isOpenFile);
}

interface KnownInstance {
  readonly scope: PlanScope;
  readonly steps: readonly AddressStep[];
}

/** Gives the instances of a node that are known to exist. */
function instanceFinder(root: PlanScope): (node: Config) => KnownInstance[] {
  const find = memoize(({ parent, call }: Config): KnownInstance[] => {
    if (!parent || !call) return [{ scope: root, steps: [] }];
    return find(parent).flatMap(({ scope, steps }) =>
      (scope.childrenOf(call) ?? []).map((child, index) => ({
        scope: child,
        steps: [...steps, { name: `module.${call.name}`, key: scope.turnsOf(call)?.[index]?.instanceKey }],
      })),
    );
  });
  return find;
}

function reportStillDeclared({ holder, from, isWhole, range }: MoveStatement, scope: PlanScope): boolean {
  const block = blockAt(holder, from);
  if (typeof block !== "object" || !hasInstance(scope, isWhole ? from.slice(0, -1) : from)) return false;
  const detail = `${formatSteps(from)} is moved away, but it is still declared. Rename or remove it there.`;
  scope.tree.report("invalid-moved", range, detail, [{ message: "It is declared here", range: block.range }]);
  return true;
}

/** Checks each statement in each instance of its module. Gives whether all is well. */
function checkStatements(statements: readonly MoveStatement[], root: PlanScope): boolean {
  const instancesOf = instanceFinder(root);
  const firsts = new Map<string, { otherEnd: string; range: Range }>();
  let isValid = true;
  for (const statement of statements) {
    const { isWhole, range } = statement;
    const refuse = (detail: string, related?: readonly Related[]): void => {
      root.tree.report("invalid-moved", range, detail, related);
      isValid = false;
    };
    for (const { scope, steps } of instancesOf(statement.holder)) {
      const ends = { from: [...steps, ...statement.from], to: [...steps, ...statement.to] };
      if (formatSteps(ends.from) === formatSteps(ends.to)) {
        refuse(`This moves ${formatSteps(statement.from)} to where it already is. Remove the block.`);
        break;
      }
      if (reportStillDeclared(statement, scope)) isValid = false;
      for (const [end, otherEnd] of [
        ["from", "to"],
        ["to", "from"],
      ] as const) {
        const id = `${isWhole} ${end} ${formatSteps(ends[end])}`;
        const first = firsts.get(id) ?? { otherEnd: formatSteps(ends[otherEnd]), range };
        firsts.set(id, first);
        if (first.otherEnd === formatSteps(ends[otherEnd])) continue;
        const detail = `Two different moves lead ${end} ${describeAddress(ends[end], scope)}. Keep one of them.`;
        refuse(detail, [{ message: "The other move is here", range: first.range }]);
      }
    }
  }
  return isValid;
}

function checkRemovals(holder: Config, report: Report): void {
  for (const { from, range } of holder.module.removed) {
    const steps = stepsOfTarget(from);
    const block = blockAt(holder, steps);
    if (typeof block !== "object") continue;
    const detail = `${formatSteps(steps)} is said to be removed, but it is still declared. Delete one of the two blocks.`;
    report("invalid-removed", range, detail, [{ message: "It is declared here", range: block.range }]);
  }
}

export function checkMoves(config: Config, root: PlanScope): void {
  const { report } = root.tree;
  for (const node of config) checkRemovals(node, report);
  const statements = moveStatements(config);
  // As in the engines, a cycle is reported only when nothing else explains it.
  if (statements.length === 0 || !checkStatements(statements, root)) return;
  for (const [first, ...others] of orderMoves(statements)) {
    if (!first || others.length === 0) continue;
    const detail =
      "This move is part of a cycle, so nothing has a last address. Each must start where an earlier one has left things.";
    const related = others.slice(0, 10).map(({ range }) => ({ message: "This move is in it too", range }));
    report("invalid-moved", first.range, detail, related);
  }
}
