/** One empty list for all, since most lists in the model are empty. */
export const NOTHING: readonly never[] = [];

/** An array that grew by `push` keeps room for 16 more items. A copy does not. */
export function compact<T>(items: readonly T[]): readonly T[] {
  return items.length === 0 ? NOTHING : items.slice();
}

/** V8 makes a longer slice a view, which would keep its whole file in memory. */
const MAX_COPIED_SLICE = 12;
const MAX_SHARED_NAMES = 10_000;
const names = new Map<string, string>();

/** One copy of a short name for all files, which repeat a few hundred names without end. */
export function shared(name: string): string {
  if (name.length > MAX_COPIED_SLICE) return name;
  const known = names.get(name);
  if (known === undefined && names.size < MAX_SHARED_NAMES) names.set(name, name);
  return known ?? name;
}

const lists = new Map<string, readonly string[]>();

/** The same for a list of one name, such as the labels of most blocks. */
export function sharedList(items: readonly string[]): readonly string[] {
  const [name] = items;
  if (name === undefined || items.length > 1 || name.length > MAX_COPIED_SLICE) return compact(items);
  const list = lists.get(name) ?? [name];
  if (lists.size < MAX_SHARED_NAMES) lists.set(name, list);
  return list;
}
