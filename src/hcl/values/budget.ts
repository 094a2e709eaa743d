/** The work that evaluations may still do. One unit is a step, an element, or 16 characters of text. */
export interface Budget {
  remaining: number;
}

/** How many characters cost one unit. */
export const CHARACTERS_PER_UNIT = 16;

/** A budget that many evaluations can share. The default lasts a second or two. */
export function createBudget(units = 5_000_000): Budget {
  return { remaining: units };
}

/** Thrown past a limit. Nothing in the language can catch it. */
export class LimitReached {
  constructor(readonly detail: string) {}
}

/** Evaluation is synchronous, so the budget in force need not be passed to every helper. */
let active: Budget | undefined;

export function activeBudget(): Budget | undefined {
  return active;
}

export function setActiveBudget(budget: Budget | undefined): void {
  active = budget;
}

/** Pays for work. Call it before the work wherever the result can be much larger than the input. */
export function spend(units: number): void {
  if (!active) return;
  active.remaining -= units;
  if (active.remaining < 0) throw new LimitReached("it needs too many steps or builds too large a value");
}

export function spendOnText(characters: number): void {
  spend(characters / CHARACTERS_PER_UNIT);
}

/** Which limit a thrown thing stands for. Anything else is thrown again. */
export function limitBehind(thrown: unknown): string {
  if (thrown instanceof LimitReached) return thrown.detail;
  if (thrown instanceof RangeError) return "it nests too deeply or builds too large a value";
  throw thrown;
}
