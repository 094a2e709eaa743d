import type { Module } from "./module.js";

/** Works a fact out once for each module, however many calls and roots share it. `aids` must not change the fact. */
export function perModule<T extends object, Aids extends unknown[] = []>(
  compute: (module: Module, ...aids: Aids) => T,
): (module: Module, ...aids: Aids) => T {
  const known = new WeakMap<Module, T>();
  return (module, ...aids) => {
    let fact = known.get(module);
    if (!fact) {
      fact = compute(module, ...aids);
      known.set(module, fact);
    }
    return fact;
  };
}
