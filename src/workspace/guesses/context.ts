import { subjectOf } from "../../config/blocks/subject.js";
import type { Iteration } from "../../config/scope/scope.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import { SPLAT_ITEM } from "../../hcl/evaluation/context.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { jsonTemplate } from "../../hcl/json/string.js";
import { asReference } from "../../hcl/references.js";
import type { Expression, ForExpression, GetAttributeExpression, TemplateForExpression } from "../../hcl/syntax.js";
import { countValue } from "../../hcl/values/number.js";
import { stringValue } from "../../hcl/values/value.js";
import type { Binding } from "../../hcl/walk.js";
import { guessCall, guessOperation } from "./calls.js";
import { anyEntry, group, isInOrder, listOf, namedEntry, select, splatItems } from "./collections.js";
import {
  entriesOf,
  fromTexts,
  type Guess,
  type GuessEntry,
  LOST,
  lazy,
  mayBe,
  OUTSIDE,
  textsOf,
  union,
} from "./guess.js";
import type { GuessScope } from "./scope.js";
import { repeated } from "./text-functions.js";
import { ANY_NAME, concatenate, type Text } from "./texts.js";

const MAX_STEPS = 1_000_000;
const MAX_NESTING = 250;

/** A place in a module: its scope, and the names that loops and templates add to it. */
export class GuessContext {
  constructor(
    readonly scope: GuessScope,
    private readonly iteration?: Iteration<Guess>,
    private readonly bound: (name: string) => (() => Guess) | undefined = () => undefined,
  ) {}

  /** The place inside these loops and `dynamic` blocks, in every turn at once. */
  inside(binding: Binding | undefined): GuessContext {
    if (!binding) return this;
    const { name, holds, collection, binder } = binding;
    const outer = this.inside(binding.outer);
    const around = binding.outer?.binder === binder ? this.inside(binding.outer.outer) : outer;
    const turn = anyEntry(() => (collection ? around.guess(collection) : []));
    const iterator = group("object", () => [namedEntry("key", turn.key), namedEntry("value", turn.value)]);
    return outer.bind(name, holds === "iterator" ? () => iterator : turn[holds]);
  }

  /** The place inside a template, which sees nothing but its own variables. */
  inTemplate(variables: () => Guess): GuessContext {
    return new GuessContext(this.scope, undefined, (name) => () => select(variables(), [name]));
  }

  guess(node: Expression): Guess {
    const { tree } = this.scope;
    if (node.kind === "string") return [stringValue(node.value)];
    if (++tree.steps > MAX_STEPS || tree.nesting >= MAX_NESTING) return LOST;
    tree.nesting++;
    try {
      return this.guessNode(node);
    } finally {
      tree.nesting--;
    }
  }

  private guessNode(node: Expression): Guess {
    const later = (inner: Expression): (() => Guess) => lazy(() => this.guess(inner));
    switch (node.kind) {
      case "number":
      case "literal":
        return [evaluate(node)];
      case "key":
        return [stringValue(node.name)];
      case "parentheses":
        return this.guess(node.inner);
      case "json-string": {
        const template = jsonTemplate(node, ignoreProblems);
        return template ? this.guess(template) : [];
      }
      case "template":
        return node.passthrough && node.parts[0] ? this.guess(node.parts[0]) : this.text(node.parts);
      case "template-if":
        return this.choose(node.condition, (side) => this.text(side ? node.whenTrue : node.whenFalse));
      case "template-for":
        return this.loopText(node);
      case "conditional":
        return this.choose(node.condition, (side) => this.guess(side ? node.whenTrue : node.whenFalse));
      case "tuple": {
        const entries = node.items.map((item, index) => ({ key: () => [countValue(index)], value: later(item) }));
        return [{ kind: "group", shape: "list", exact: true, entries: () => entries }];
      }
      case "object": {
        const entries = node.items.map(({ key, value }) => ({ key: later(key), value: later(value) }));
        return [{ kind: "group", shape: "object", exact: true, entries: () => entries }];
      }
      case "variable":
        return this.bound(node.name)?.() ?? OUTSIDE;
      case "get-attribute":
        return this.named(node) ?? select(this.guess(node.target), [node.name]);
      case "index":
        return select(this.guess(node.target), textsOf(this.guess(node.key)));
      case "splat": {
        const items = lazy(() => splatItems(this.guess(node.target)));
        return listOf(() => [lazy(() => this.bind(SPLAT_ITEM, items).guess(node.each))]);
      }
      case "splat-item":
        return this.bound(SPLAT_ITEM)?.() ?? LOST;
      case "for":
        return group(node.key ? "object" : "list", () =>
          entriesOf(this.guess(node.collection)).map((turn) => this.inTurn(node, turn).loopEntry(node)),
        );
      case "call":
        return guessCall(node, this);
      case "unary":
      case "binary":
        return guessOperation(node, this);
      default:
        // Text that could not be read, or that a wrapper fills in.
        return OUTSIDE;
    }
  }

  private bind(name: string | undefined, value: () => Guess): GuessContext {
    return new GuessContext(this.scope, this.iteration, (wanted) => (wanted === name ? value : this.bound(wanted)));
  }

  private inTurn(
    { keyName, valueName }: ForExpression | TemplateForExpression,
    { key, value }: GuessEntry,
  ): GuessContext {
    return this.bind(keyName, key).bind(valueName, value);
  }

  private loopEntry({ key, value, groups, condition }: ForExpression): GuessEntry {
    const element = lazy(() => (condition && !mayBe(this.guess(condition), true) ? [] : this.guess(value)));
    return {
      key: lazy(() => (key ? this.guess(key) : fromTexts([ANY_NAME]))),
      value: groups ? () => listOf(() => [element]) : element,
    };
  }

  private loopText(node: TemplateForExpression): Guess {
    const collection = this.guess(node.collection);
    const textsIn = (turn: GuessEntry): Text[] => textsOf(this.inTurn(node, turn).text(node.parts));
    if (isInOrder(collection)) return fromTexts(concatenate(entriesOf(collection).map(textsIn)));
    return repeated(textsIn(anyEntry(() => collection)));
  }

  private text(parts: readonly Expression[]): Guess {
    const texts = parts.map((part) => textsOf(this.guess(part)));
    // A part may fail only because a file is not there yet. A command still has its other words then.
    const hasWords = parts.some((part) => part.kind === "string" && /\s/.test(part.value));
    return fromTexts(concatenate(texts.map((options) => (hasWords && options.length === 0 ? [ANY_NAME] : options))));
  }

  private choose(condition: Expression, branch: (side: boolean) => Guess): Guess {
    const guess = this.guess(condition);
    return union([true, false].filter((side) => mayBe(guess, side)).map(branch));
  }

  /** The value of the start of a reference, such as `var.name` or `data.type.name`, if the node is just that. */
  private named(node: GetAttributeExpression): Guess | undefined {
    const { target } = node;
    const start = target.kind === "get-attribute" ? target.target : target;
    if (start.kind !== "variable" || this.bound(start.name)) return undefined;
    if (start !== target && !["data", "ephemeral", "resource"].includes(start.name)) return undefined;
    const reference = asReference(node);
    const subject = reference && subjectOf(reference, { engine: ENGINES[this.scope.module.engine] });
    return subject && subject.kind !== "self" ? this.scope.lookUp(subject, node, this.iteration) : undefined;
  }
}
