/** How much a memoized function with text keys may keep. It starts afresh when it would keep more. */
interface MemoLimit {
  readonly entries: number;
  readonly characters: number;
}

/** For what is parsed from users' text: loops and module instances parse the same few texts again and again. */
export const RECENT_TEXTS: MemoLimit = { entries: 256, characters: 2_000_000 };

/**
 * Computes a result once for each first argument. The other arguments must not change the result. An object is held
 * weakly, so its result goes when it does. What depends on files belongs in `Files.remember`, which sees changes.
 */
export function memoize<Key, Result, Others extends unknown[] = []>(
  compute: (key: Key, ...others: Others) => Result,
  limit?: MemoLimit,
): (key: Key, ...others: Others) => Result {
  let byObject: WeakMap<object, Result> | undefined;
  let byPrimitive: Map<Key, Result> | undefined;
  let characters = 0;

  return (key, ...others) => {
    if (typeof key === "object" && key !== null) {
      byObject ??= new WeakMap();
      const known = byObject.get(key);
      if (known !== undefined || byObject.has(key)) return known as Result;
      const result = compute(key, ...others);
      byObject.set(key, result);
      return result;
    }
    byPrimitive ??= new Map();
    const known = byPrimitive.get(key);
    if (known !== undefined || byPrimitive.has(key)) return known as Result;
    const result = compute(key, ...others);
    if (limit) {
      characters += String(key).length;
      if (byPrimitive.size >= limit.entries || characters > limit.characters) {
        byPrimitive.clear();
        characters = String(key).length;
      }
    }
    byPrimitive.set(key, result);
    return result;
  };
}

/** For `memoize`, where the caller brings the computation: `fetched(url, () => download(url, token))`. */
export function byKey<Result>(_key: string, compute: () => Result): Result {
  return compute();
}
