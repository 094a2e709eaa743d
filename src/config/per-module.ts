import type { Module } from "./module.js";

/** Works a fact out once for each module, however many calls and roots share it. */
export function perModule<T extends object>(compute: (module: Module) => T): (module: Module) => T {
  const known = new WeakMap<Module, T>();
  return (module) => {
    let fact = known.get(module);
    if (!fact) {
      fact = compute(module);
      known.set(module, fact);
    }
    return fact;
  };
}
