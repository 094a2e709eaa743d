/** How many named values are worked out on the stack, each for the one before. */
const MAX_ON_STACK = 40;

/** A named value that is being worked out. */
interface Link {
  /** Works it out and remembers it. */
  resolve(): void;
  /** Notes that others wait for it, so that it depends on itself if it is asked for before it is done. */
  postpone(): void;
}

class Postponed {
  constructor(readonly link: Link) {}
}

/**
 * Follows chains of references of any length. When one grows too long for the stack, an exception drops the work, a
 * value from the middle of the chain is worked out first, and the start is tried again. So code that evaluates must
 * restore its own state with `finally`. Scopes that refer to each other share one Chain.
 */
export class Chain {
  private readonly stack: Link[] = [];

  resolve(link: Link): void {
    if (this.stack.length >= MAX_ON_STACK) throw new Postponed(this.stack[MAX_ON_STACK / 2] ?? link);
    if (this.stack.length > 0) this.onStack(link);
    else this.fromTheStart(link);
  }

  private onStack(link: Link): void {
    this.stack.push(link);
    try {
      link.resolve();
    } finally {
      this.stack.pop();
    }
  }

  private fromTheStart(first: Link): void {
    const waiting = [first];
    for (let link = waiting.at(-1); link; link = waiting.at(-1)) {
      try {
        this.onStack(link);
        waiting.pop();
      } catch (thrown) {
        if (!(thrown instanceof Postponed)) throw thrown;
        thrown.link.postpone();
        waiting.push(thrown.link);
      }
    }
  }
}

/** The locals, variables and other named values of one scope, in a module or in a Terragrunt file. */
export class NamedValues<V extends object> {
  private readonly values = new Map<string | object, V | "under way" | "postponed" | undefined>();

  constructor(private readonly chain: Chain) {}

  /**
   * Works a value out when it is first asked for. If it turns out to need itself, `circular` stands for it there.
   * A declaration is a quicker `address` than a string.
   */
  get(address: string | object, compute: () => V, circular: () => V): V {
    const { values } = this;
    const known = values.get(address);
    if (typeof known === "object") return known;
    if (known === "under way") return circular();
    const resolve = (): void => {
      const before = values.get(address);
      if (typeof before === "object") return;
      values.set(address, "under way");
      let value: V | undefined;
      try {
        value = compute();
      } finally {
        values.set(address, value ?? before);
      }
    };
    // A postponed value that is asked for again closes a cycle. Storing the result keeps the retry from looping forever.
    if (known === "postponed") values.set(address, circular());
    else this.chain.resolve({ resolve, postpone: () => values.set(address, "postponed") });
    return values.get(address) as V;
  }
}

export function circularDetail(address: string): string {
  return `${address} depends on itself. Break the loop.`;
}
