import type { Value } from "../../../hcl/values/value.js";

/** How many named values are worked out on the stack, each for the one before. */
const MAX_ON_STACK = 60;

/** A named value that is being worked out. */
export interface Link {
  readonly scope: object;
  readonly address: string;
  /** Works it out and remembers it. */
  resolve(): Value;
  /** Reports that it depends on itself, and remembers it as unknown. */
  refuse(): Value;
}

class Postponed {
  constructor(readonly link: Link) {}
}

/**
 * Follows chains of references of any length. When one grows too long for the stack, the work is dropped, a value from
 * the middle of the chain is worked out first, and the start is tried again.
 */
export class Chain {
  private readonly stack: Link[] = [];
  /** The addresses in each scope that were postponed. One that is asked for before it is done depends on itself. */
  private readonly postponed = new Map<object, Set<string>>();

  resolve(link: Link): Value {
    if (this.stack.length === 0) return this.fromTheStart(link);
    if (this.postponed.get(link.scope)?.has(link.address)) return link.refuse();
    if (this.stack.length >= MAX_ON_STACK) throw new Postponed(this.stack[MAX_ON_STACK / 2] ?? link);
    return this.onStack(link);
  }

  private onStack(link: Link): Value {
    this.stack.push(link);
    try {
      return link.resolve();
    } finally {
      this.stack.pop();
    }
  }

  private fromTheStart(first: Link): Value {
    const waiting: Link[] = [];
    for (;;) {
      const link = waiting.at(-1) ?? first;
      try {
        const value = this.onStack(link);
        if (!waiting.pop()) return value;
      } catch (thrown) {
        if (!(thrown instanceof Postponed)) throw thrown;
        const { scope, address } = thrown.link;
        this.postponed.set(scope, (this.postponed.get(scope) ?? new Set()).add(address));
        waiting.push(thrown.link);
      }
    }
  }
}
