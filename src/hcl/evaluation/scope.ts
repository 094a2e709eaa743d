import type { Range } from "../../diagnostics/source.js";
import type { QuoteFilter } from "../../util/wording.js";
import type { CallExpression, Expression } from "../syntax.js";
import type { Budget } from "../values/budget.js";
import type { Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import type { Context } from "./context.js";

/** What the names in an expression stand for. */
export interface Scope {
  /** The value of a name such as `var`. Nothing makes the name an error. */
  variable(name: string, node: Range): Value | undefined;
  /** Asked first for `root.name` and `root["name"]`, so that each can be worked out alone. Nothing asks `variable`. */
  attribute?(root: string, name: string, node: Range): Value | undefined;
  /** Without a table, every call is an error. */
  readonly functions?: FunctionTable | undefined;
  /** Without one, each evaluation has a new one. */
  readonly budget?: Budget | undefined;
  /** @internal True if the engine may know a value that is unknown here, as it knows a data source's. */
  readonly engineMayKnowMore?: boolean | undefined;
  /** @internal */
  readonly invariants?: Invariants | undefined;
  /** @internal Which texts its messages may quote, if its values may hold secrets. */
  quoteFilter?(): QuoteFilter | undefined;
}

/**
 * @internal The values that all instances of a block share, such as `aws_subnet.all[*].id`. Working those out again for
 * each instance would take quadratic time.
 */
export interface Invariants {
  readonly values: Map<Expression, Value>;
  /** The scope counts here each use of a name that differs between the instances. */
  varyingUses: number;
}

/** Functions by name. A Map will do. */
export interface FunctionTable {
  get(name: string): FunctionDefinition | undefined;
  keys(): Iterable<string>;
}

/** A function of the language. */
export interface FunctionDefinition {
  /** Arguments are converted to these types. */
  readonly parameters: readonly Type[];
  /** The type of any further arguments. */
  readonly rest?: Type | undefined;
  /** With `rest`, the most arguments that it takes. */
  readonly maxArguments?: number | undefined;
  /** The type of the result when it is unknown. */
  readonly returns: Type;
  /** The index from which on arguments may be null. */
  readonly nullableFrom?: number;
  /** Whether it is called with arguments that hold unknown parts, or even are unknown. If not, the result is unknown. */
  readonly unknowns?: "inside" | "anywhere";
  /** Which marks make the result sensitive: by default all, else only those on an argument itself, or none. */
  readonly marks?: "outer" | "none";
  /** @internal What is known of the result where `call` is not called, if that is more than `returns` says. It may fail. */
  readonly onUnknown?: (args: readonly Value[], site: CallSite) => Value | undefined;
  /** @internal True if it is right for loose arguments. If not, their parts that are in doubt are unknown to it. */
  readonly takesLoose?: boolean;
  /** True if the work does not grow with the size of the arguments. */
  readonly cheap?: boolean;
  /** How many times more work it is than a plain pass over the arguments. */
  readonly weight?: number;
  /** @internal True if it evaluates its own arguments. */
  readonly lazy?: boolean;
  /** Works out the result. */
  call(args: readonly Value[], site: CallSite): Value;
}

/** Where a function is being called. */
export interface CallSite {
  /** Pays for work whose result can be much larger than the arguments. */
  readonly budget: Budget;
  /** The call as it is written, unless the function is applied to ready values. */
  readonly node?: CallExpression;
  /** @internal */
  readonly context?: Context;
}
