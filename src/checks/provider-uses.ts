import { providerPrefix } from "../addresses/target.js";
import type { Module } from "../config/module.js";
import { walkModule } from "../config/walk/walk-module.js";
import type { Range } from "../diagnostics/source.js";
import { needsOf } from "../requirements/needs.js";
import { memoize } from "../util/memoize.js";

/** By local name, the first call of one of the provider's functions. */
export const functionUses = /* @__PURE__ */ memoize((module: Module) => {
  const uses = new Map<string, Range>();
  const mayCall = (text: string): boolean => text.includes("::") && /provider\s*::/.test(text);
  if (!module.files.some(({ source }) => mayCall(source.text))) return uses;
  walkModule(module, {
    mentioning: /::/,
    call(call) {
      const [prefix, name] = call.name.split("::");
      if (prefix === "provider" && name && !uses.has(name)) uses.set(name, call);
    },
  });
  return uses;
});

/** By local name, the first use of each provider that a module uses but has no `required_providers` entry for. */
export const undeclaredProviders = /* @__PURE__ */ memoize((module: Module) => {
  const uses = new Map<string, Range>();
  // The entry may be in the part that could not be read.
  if (!module.complete) return uses;
  const add = (name: string, range: Range): void => {
    if (!uses.has(name) && !module.requiredProviders.has(name)) uses.set(name, range);
  };
  // Only for its functions does the built-in provider need an entry.
  for (const { localName, provider, range } of needsOf(module)) if (!provider.isBuiltIn) add(localName, range);
  for (const { providers } of module.calls.values())
    for (const { inParent } of providers) add(inParent.name, inParent.range);
  for (const [name, range] of functionUses(module)) add(name, range);
  return uses;
});

/** The local names that a module's own blocks use. */
export const namesInBlocks = /* @__PURE__ */ memoize((module: Module) => {
  const names = new Set<string>();
  for (const users of [module.resources, module.actions, module.imports]) {
    for (const { providerName } of users.values()) names.add(providerName);
  }
  for (const named of [module.providerConfigurations, module.providerMetas])
    for (const { name } of named.values()) names.add(name);
  for (const { providers } of module.calls.values()) for (const { inParent } of providers) names.add(inParent.name);
  for (const { from } of module.removed) if (from.resource) names.add(providerPrefix(from.resource.type));
  return names;
});
