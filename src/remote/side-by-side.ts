import pLimit from "p-limit";

/** Each root at work holds its tree in memory. */
const MAX_ROOTS_AT_ONCE = 64;

/** Like `Promise.all`, but nothing is still at work when it throws, so that cleaning up is safe. */
export async function allSettled<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** Works on many roots side by side, and gives the results in their order. */
export function sideBySide<Root, Result>(
  roots: Iterable<Root>,
  work: (root: Root) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(MAX_ROOTS_AT_ONCE);
  return allSettled(Array.from(roots, (root) => limit(work, root)));
}
