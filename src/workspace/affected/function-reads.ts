import type { Range } from "../../diagnostics/source.js";
import { type FunctionTraits, namesPattern, traitsOf } from "../../hcl/functions/traits.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";
import { type Binding, walkExpression } from "../../hcl/walk.js";
import { argumentOf } from "../guesses/calls.js";
import type { GuessContext } from "../guesses/context.js";
import { type Guess, LOST, lazy, mayBe, textsOf, textsWithin } from "../guesses/guess.js";
import { concatenate, globTexts, join, knownPart, knownStart, mayLeadAnywhere, type Text } from "../guesses/texts.js";
import { type InputChain, via } from "./inputs.js";
import { type PathPattern, pathPattern } from "./path-pattern.js";
import type { RootTree } from "./root-tree.js";
import type { TextReads } from "./text-reads.js";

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

const MAX_TEMPLATES = 10_000;
const MAX_TEMPLATE_DEPTH = 100;

/** Follows the calls of one root's tree that read files, and what their templates read in turn. */
export class FunctionReads {
  private templates = 0;
  /** The texts of the templates that are being followed, outermost first. */
  private readonly open: Text[] = [];

  constructor(
    private readonly tree: RootTree,
    private readonly texts: TextReads,
  ) {}

  /**
   * Gives patterns for the files whose text goes into the result. `chain` leads from the module to the root. Inside a template, `range`
   * is the call in the module, since no line of a template is ever printed.
   */
  follow(read: ReadCall, outer: GuessContext, chain: InputChain, range: Range = read.call): PathPattern[] {
    const { call } = read;
    const { reads, renders } = traitsOf(call);
    const context = outer.inside(read.bindings);
    const argument = (index: number): Guess => argumentOf(call, index, context);
    const reader = via(chain, context.scope.module.directory, "reads", range);
    if (call.name.startsWith("provider::")) {
      this.texts.read(textsWithin(call.arguments.flatMap((_, index) => argument(index))), reader, { range });
      return [];
    }

    const texts = textsOf(argument(0));
    const paths = reads === "folder" ? filesetPaths(texts, textsOf(argument(1))) : texts;
    const givesText = reads === "text";
    // A variable may get another value when the plan is made, so a call in any branch reads. But one in a branch that no
    // known value takes is no reason to suspect the whole repository.
    const meant =
      paths.some(mayLeadAnywhere) && !mayBeMade(read, outer) ? paths.filter((path) => !mayLeadAnywhere(path)) : paths;
    const files = reads ? meant.flatMap((path) => this.read(context.scope.locate(path), reader, range, givesText)) : [];
    if (!renders) return files;

    const { callsInText } = this.tree.shared;
    const templates = reads ? files.flatMap((pattern) => callsInText.textsAmong(pattern)) : texts;
    const variables = lazy(() => argument(1));
    return files.concat(templates.flatMap((text) => this.followTemplate(text, context, variables, chain, range)));
  }

  read(path: Text, chain: InputChain, range: Range, wantsFiles: boolean): PathPattern[] {
    const { tree } = this;
    if (knownStart(path).startsWith("~")) return [];
    return tree.starts.flatMap((start) => {
      const pattern = pathPattern(path, start);
      if (!pattern) {
        const advice = "Give the value with --var or in a tfvars file, or start the path with a known folder.";
        tree.inputs.giveUp("unknown-path", range, `This path needs a value that is not known. ${advice}`);
        return [];
      }
      if (pattern.rest !== undefined && tree.isElsewhere(path, pattern)) return [];
      if (pattern.base !== undefined && pattern.rest === undefined) tree.inputs.path(pattern.base, chain, true);
      else tree.inputs.files(pattern, chain);
      return wantsFiles ? [pattern] : [];
    });
  }

  private followTemplate(
    text: Text,
    outer: GuessContext,
    variables: () => Guess,
    chain: InputChain,
    range: Range,
  ): PathPattern[] {
    // A template that renders itself is followed once more, with its variables unknown.
    const turns = this.open.filter((other) => other === text).length;
    if (turns > 1 || !MAY_READ.test(knownPart(text))) return [];
    if (++this.templates > MAX_TEMPLATES || this.open.length >= MAX_TEMPLATE_DEPTH) {
      const detail = `tftree follows up to ${MAX_TEMPLATES} templates in one tree, up to ${MAX_TEMPLATE_DEPTH} deep.`;
      this.tree.inputs.giveUp("unknown-path", range, detail);
      return [];
    }
    const template = this.tree.shared.repository.parseTemplate(knownPart(text));
    if (!template) return [];
    const context = outer.inTemplate(turns === 0 ? variables : () => LOST);
    this.open.push(text);
    const files = readCallsIn(template).flatMap((inner) => this.follow(inner, context, chain, range));
    this.open.pop();
    return files;
  }
}

function filesetPaths(folders: readonly Text[], globs: readonly Text[]): Text[] {
  return concatenate([folders.map((folder) => join([folder || ".", "/"])), globs.flatMap(globTexts)]);
}
