/** How deep brackets, blocks and templates may nest. */
export const MAX_NESTING = 250;

/**
 * How much syntax one file may hold. The size of its text says little: `[1,1,…]` takes a hundred times that in memory.
 * At this weight, the worst file still leaves a run of `check` under 1 GiB.
 */
export const MAX_WEIGHT = 2_500_000;

/** A value, a step such as `.name`, a label, an escape and a line or sequence of a template each weigh one. */
export const WEIGHT_OF_NAME = 3;
export const WEIGHT_OF_ARGUMENT = 4;
export const WEIGHT_OF_BLOCK = 8;

export const TOO_HEAVY = `tftree reads files of up to ${MAX_WEIGHT} values, where a reference or a call counts as ${WEIGHT_OF_NAME}, an argument as ${WEIGHT_OF_ARGUMENT} and a block as ${WEIGHT_OF_BLOCK}. Split this one.`;
