/**
 * Splits a graph into its largest sets of nodes that all lead to each other. A set comes after every set that it leads
 * to. This is Tarjan's algorithm, with a stack of its own so that a long chain cannot overflow the program's.
 */
export function connectedSets<T>(nodes: Iterable<T>, next: (node: T) => readonly T[]): T[][] {
  const sets: T[][] = [];
  const done = new Set<T>();
  /** The nodes that are met and not yet in a set, and the position of each among them. */
  const open: T[] = [];
  const positions = new Map<T, number>();
  const path: { readonly position: number; readonly waiting: T[]; lowest: number }[] = [];
  const enter = (node: T): void => {
    positions.set(node, open.length);
    path.push({ position: open.length, waiting: next(node).toReversed(), lowest: open.length });
    open.push(node);
  };

  for (const start of nodes) {
    if (!done.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const node = step.waiting.pop();
      if (node !== undefined) {
        const position = positions.get(node);
        if (position === undefined) enter(node);
        else if (!done.has(node)) step.lowest = Math.min(step.lowest, position);
        continue;
      }
      path.pop();
      const caller = path.at(-1);
      if (caller) caller.lowest = Math.min(caller.lowest, step.lowest);
      if (step.lowest < step.position) continue;
      const set = open.splice(step.position);
      for (const member of set) done.add(member);
      sets.push(set);
    }
  }
  return sets;
}
