import type { RootContext } from "./root-context.js";

/** Works a fact out once for each root, however many rules ask for it. */
export function perRoot<T extends object>(compute: (root: RootContext) => T): (root: RootContext) => T {
  const known = new WeakMap<RootContext, T>();
  return (root) => {
    const fact = known.get(root) ?? compute(root);
    known.set(root, fact);
    return fact;
  };
}
