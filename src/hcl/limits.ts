/** How deep brackets, blocks and templates may nest. */
export const MAX_NESTING = 250;

/**
 * How much syntax one file may hold, and the files of one module together. The size of its text says little: `[1,1,…]` takes a hundred times that in memory.
 * At this weight, the worst file still leaves a run of `check` under 1 GiB.
 */
export const MAX_WEIGHT = 1_600_000;

/** A literal, a bracket, an operator, a step, a label, an escape and a piece of a template each weigh one. */
export const WEIGHT_OF_NAME = 2;
export const WEIGHT_OF_ARGUMENT = 1;
export const WEIGHT_OF_BLOCK = 4;

export const TOO_HEAVY = `tftree reads files of up to about ${MAX_WEIGHT} values, names and operators. Split this one.`;
