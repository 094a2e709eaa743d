import { type FunctionTraits, namesPattern, traitsOf } from "../../hcl/functions/traits.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";
import { type Binding, walkExpression } from "../../hcl/walk.js";
import type { GuessContext } from "../guesses/context.js";
import { mayBe } from "../guesses/guess.js";

const mayRead = ({ reads, renders }: FunctionTraits): unknown => reads ?? renders;
/** Fits each text that has such a call. A comment may stand before the bracket. */
export const MAY_READ = new RegExp(`${namesPattern(mayRead)}\\s*(?:[(#]|/[/*])|provider\\s*::`);

/** A condition that must come out one way for a call to be made. */
interface Guard {
  readonly condition: Expression;
  readonly side: boolean;
  readonly bindings: Binding | undefined;
}

/** A call of a function that reads files, or of a provider's function, which may. */
export interface ReadCall {
  readonly call: CallExpression;
  readonly bindings: Binding | undefined;
  readonly guards: readonly Guard[];
}

/** `others` fits the names of further functions that read. */
export function readCallsIn(expression: Expression, outer?: Binding, others = /^provider::/): ReadCall[] {
  const calls: ReadCall[] = [];
  const branches = new Map<Expression | undefined, Omit<Guard, "bindings">>();
  const guards: Guard[] = [];
  const noteBranches = (condition: Expression, side: boolean, parts: readonly (Expression | undefined)[]): void => {
    for (const part of parts) branches.set(part, { condition, side });
  };
  walkExpression(
    expression,
    {
      enter(node, bindings) {
        const branch = branches.get(node);
        if (branch) guards.push({ ...branch, bindings });
        if (node.kind === "conditional" || node.kind === "template-if") {
          noteBranches(node.condition, true, [node.whenTrue].flat());
          noteBranches(node.condition, false, [node.whenFalse].flat());
        } else if (node.kind === "for" && node.condition) {
          noteBranches(node.condition, true, [node.key, node.value]);
        } else if (node.kind === "call" && (mayRead(traitsOf(node)) || others.test(node.name))) {
          calls.push({ call: node, bindings, guards: [...guards] });
        }
      },
      exit(node) {
        if (branches.has(node)) guards.pop();
      },
    },
    outer,
  );
  return calls;
}

/** False for a call in a branch that no plan takes. */
export function mayBeMade({ guards }: ReadCall, context: GuessContext): boolean {
  return guards.every(({ condition, side, bindings }) => mayBe(context.inside(bindings).guess(condition), side));
}
