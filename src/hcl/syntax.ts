import type { Range, Source } from "../diagnostics/source.js";

/** The contents of a file or of a block. */
export interface Body extends Range {
  /** JSON cannot tell a block from an argument: there, everything is an attribute until `readBody` applies a schema. */
  readonly syntax: "native" | "json";
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
  /** True if a syntax error kept a part of the body from being read. */
  readonly truncated: boolean;
  /** In a truncated body, the stretches that could be read as neither an argument nor a block. */
  readonly errors?: readonly ErrorExpression[] | undefined;
  /** @internal For the body of a file: how much syntax it holds, as `MAX_WEIGHT` counts it. */
  readonly weight?: number | undefined;
}

// Attribute and Block are declared as classes so that the compiler knows their getters, which a spread does not copy.

/** `name = expression` */
export declare abstract class Attribute implements Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  readonly name: string;
  /** Override files can mix both syntaxes in one body. */
  get syntax(): "native" | "json";
  get nameRange(): Range;
  /** It is built on first use, and is the same node ever after. */
  get expression(): Expression;
}

/** `type "label" { body }` */
export declare abstract class Block implements Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  readonly type: string;
  readonly labels: readonly string[];
  get body(): Body;
  get typeRange(): Range;
  get labelRanges(): readonly Range[];
  /** The type and labels; in JSON, the opening bracket. */
  get header(): Range;
}

/** Any expression of either syntax. `kind` tells them apart. */
export type Expression =
  | StringExpression
  | NumberExpression
  | LiteralExpression
  | JsonStringExpression
  | KeyExpression
  | TemplateExpression
  | TemplateIfExpression
  | TemplateForExpression
  | TupleExpression
  | ObjectExpression
  | VariableExpression
  | GetAttributeExpression
  | IndexExpression
  | SplatExpression
  | SplatItemExpression
  | CallExpression
  | UnaryExpression
  | BinaryExpression
  | ConditionalExpression
  | ForExpression
  | ParenthesesExpression
  | ErrorExpression;

/** Text with no interpolation: a quoted string, a heredoc, or a piece of a template. Escapes are resolved. */
export interface StringExpression extends Range {
  readonly kind: "string";
  readonly value: string;
}

/** A number, as written, so that no digit is lost. Only in JSON can it start with a minus sign. */
export interface NumberExpression extends Range {
  readonly kind: "number";
  readonly text: string;
}

/** `true`, `false` or `null` */
export interface LiteralExpression extends Range {
  readonly kind: "literal";
  readonly value: boolean | null;
}

/**
 * A JSON string. Its reader decides what it means: plain text where no variables are allowed, a template elsewhere
 * (`jsonTemplate`), or native syntax where a reference, a keyword or a type is expected (`jsonExpression`).
 */
export interface JsonStringExpression extends Range {
  readonly kind: "json-string";
  readonly value: string;
}

/** A bare name used as an object key. It stands for itself, not for a variable. */
export interface KeyExpression extends Range {
  readonly kind: "key";
  readonly name: string;
}

/** Text with interpolations or directives. */
export interface TemplateExpression extends Range {
  readonly kind: "template";
  readonly parts: readonly Expression[];
  /** True for `"${x}"`, which gives the value of `x` itself, not a string. */
  readonly passthrough: boolean;
}

/** `%{ if condition }whenTrue%{ else }whenFalse%{ endif }` */
export interface TemplateIfExpression extends Range {
  readonly kind: "template-if";
  readonly condition: Expression;
  readonly whenTrue: readonly Expression[];
  readonly whenFalse: readonly Expression[];
}

/** `%{ for keyName, valueName in collection }parts%{ endfor }` */
export interface TemplateForExpression extends Range {
  readonly kind: "template-for";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly parts: readonly Expression[];
}

/** `[a, b]` */
export interface TupleExpression extends Range {
  readonly kind: "tuple";
  readonly items: readonly Expression[];
}

/** `key = value` in an object. */
export interface ObjectItem {
  readonly key: Expression;
  readonly value: Expression;
}

/** `{ key = value }`. Repeated keys are kept, in order. */
export interface ObjectExpression extends Range {
  readonly kind: "object";
  readonly items: readonly ObjectItem[];
}

/** The name at the start of a reference: `var` in `var.region`. */
export interface VariableExpression extends Range {
  readonly kind: "variable";
  readonly name: string;
}

/** `target.name` */
export interface GetAttributeExpression extends Range {
  readonly kind: "get-attribute";
  readonly target: Expression;
  readonly name: string;
}

/** `target[key]`, or the old form `target.0` */
export interface IndexExpression extends Range {
  readonly kind: "index";
  readonly target: Expression;
  readonly key: Expression;
}

/** `target[*].a[0]` or `target.*.a`. `each` is applied to every element, which it sees as a `splat-item`. */
export interface SplatExpression extends Range {
  readonly kind: "splat";
  readonly target: Expression;
  readonly each: Expression;
}

/** The current element of the nearest enclosing splat. */
export interface SplatItemExpression extends Range {
  readonly kind: "splat-item";
}

/** `name(a, b...)`. A provider's function is named `provider::local_name::function`. */
export interface CallExpression extends Range {
  readonly kind: "call";
  readonly name: string;
  readonly arguments: readonly Expression[];
  readonly expandsLast: boolean;
}

/** `-operand` or `!operand` */
export interface UnaryExpression extends Range {
  readonly kind: "unary";
  readonly operator: "-" | "!";
  readonly operand: Expression;
}

/** The infix operators. */
export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

/** `left operator right` */
export interface BinaryExpression extends Range {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `condition ? whenTrue : whenFalse` */
export interface ConditionalExpression extends Range {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** `[for keyName, valueName in collection : value if condition]`; with a `key`, `{for … : key => value...}` */
export interface ForExpression extends Range {
  readonly kind: "for";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly groups: boolean;
  readonly condition: Expression | undefined;
}

/** `(inner)` */
export interface ParenthesesExpression extends Range {
  readonly kind: "parentheses";
  readonly inner: Expression;
}

/** Text with a syntax error in it, or a part of a generated file that is not known. Its value is unknown. */
export interface ErrorExpression extends Range {
  readonly kind: "error";
}

const NONE: readonly Expression[] = [];

/** The expressions written directly inside `node`, in source order. A JSON string has none. */
export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "template":
      return node.parts;
    case "template-if":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "template-for":
      return [node.collection, ...node.parts];
    case "tuple":
      return node.items;
    case "object": {
      const children: Expression[] = [];
      for (const { key, value } of node.items) children.push(key, value);
      return children;
    }
    case "get-attribute":
      return [node.target];
    case "index":
      return [node.target, node.key];
    case "splat":
      return [node.target, node.each];
    case "call":
      return node.arguments;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((part) => part !== undefined);
    case "parentheses":
      return [node.inner];
    default:
      return NONE;
  }
}
