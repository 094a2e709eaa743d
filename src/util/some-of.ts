/** The first few of a list, for a sentence: `a, b, c and 4 more` */
export function someOf<T>(items: readonly T[], describe: (item: T) => string, most = 3): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).map(describe).join(", ") + more;
}
