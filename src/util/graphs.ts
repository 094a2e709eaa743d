interface Visit<T> {
  readonly node: T;
  readonly order: number;
  /** The earliest unfinished node that it is known to reach. */
  earliest: number;
  readonly next: Iterator<T>;
  isPlaced: boolean;
}

/**
 * Groups what can be reached from `starts`, so that the nodes of one group all reach each other. A group comes after
 * every group that it reaches. This is Tarjan's algorithm with a stack of its own, since chains can be very long.
 */
export function strongComponents<T>(starts: Iterable<T>, successors: (node: T) => Iterable<T>): T[][] {
  const components: T[][] = [];
  const visits = new Map<T, Visit<T>>();
  const path: Visit<T>[] = [];
  const unplaced: Visit<T>[] = [];
  const enter = (node: T): void => {
    const order = visits.size;
    const visit = { node, order, earliest: order, next: successors(node)[Symbol.iterator](), isPlaced: false };
    visits.set(node, visit);
    path.push(visit);
    unplaced.push(visit);
  };
  const leave = (visit: Visit<T>): void => {
    path.pop();
    const caller = path.at(-1);
    if (caller) caller.earliest = Math.min(caller.earliest, visit.earliest);
    if (visit.earliest < visit.order) return;
    const members = unplaced.splice(unplaced.lastIndexOf(visit));
    for (const member of members) member.isPlaced = true;
    components.push(members.map(({ node }) => node));
  };
  for (const start of starts) {
    if (!visits.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const step = visit.next.next();
      if (step.done) {
        leave(visit);
        continue;
      }
      const known = visits.get(step.value);
      if (!known) enter(step.value);
      else if (!known.isPlaced) visit.earliest = Math.min(visit.earliest, known.order);
    }
  }
  return components;
}

/** Some items, and all that the edges lead to from them. */
export function reach<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const all = new Set(start);
  for (const item of all) for (const other of next(item)) all.add(other);
  return all;
}
