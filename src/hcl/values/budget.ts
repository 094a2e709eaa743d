/** How many characters cost one unit. */
export const CHARACTERS_PER_UNIT = 16;

/** Lasts a second or two. */
export const MAX_WORK = 5_000_000;

/** The work that evaluations may still do. One unit is a step, an element, or 16 characters of text. */
export class Budget {
  /** @internal How many evaluations are under way, each for the one before. */
  depth = 0;
  /** @internal Evaluations that are under way run out together, and one report is enough. */
  isReported = false;

  constructor(public remaining: number) {}

  /** Pays for work. Call it before the work wherever the result can be much larger than the input. */
  spend(units: number): void {
    this.remaining -= units;
    if (this.remaining < 0) throw new LimitReached("it needs too many steps or builds too large a value");
  }

  /** Pays for building text. */
  spendOnText(characters: number): void {
    this.spend(characters / CHARACTERS_PER_UNIT);
  }
}

/** A budget that many evaluations can share. The default lasts a second or two. */
export function createBudget(units = MAX_WORK): Budget {
  return new Budget(units);
}

/** Thrown past a limit. Nothing in the language can catch it. */
export class LimitReached {
  constructor(readonly detail: string) {}
}

/** Which limit a thrown thing stands for. Anything else is thrown again. */
export function limitBehind(thrown: unknown): string {
  if (thrown instanceof LimitReached) return thrown.detail;
  if (thrown instanceof RangeError) return "it nests too deeply or builds too large a value";
  throw thrown;
}
