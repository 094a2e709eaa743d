import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { addToGroup } from "../../util/groups.js";

/** Gives the errors of a root. Rules lie in a later layer, so the caller brings them. */
export type FindErrors = (root: LoadedRoot) => readonly Diagnostic[];

/** What is compared before and after an edit. It holds on to no tree. */
export interface Health {
  /** By code, the detail of each error. Places move with an edit, so errors are told apart by code and count. */
  readonly errors: ReadonlyMap<string, readonly string[]>;
  /** The addresses of the modules that could not be read. */
  readonly unread: ReadonlySet<string>;
  readonly providers: ReadonlySet<string>;
}

export function healthOf(root: LoadedRoot, found: readonly Diagnostic[]): Health {
  const errors = new Map<string, string[]>();
  for (const { code, detail, summary } of found) addToGroup(errors, code, detail || summary);
  const unread = root.config.withTests().filter(({ status, module }) => status !== "loaded" || !module.complete);
  return {
    errors,
    unread: new Set(unread.map(({ address }) => address || "its own module")),
    providers: new Set(providerRequirements(root.config).keys()),
  };
}

/** The end of a sentence that starts with the root, if it has a further error. */
export function newError(before: Health, after: Health): string | undefined {
  for (const [code, details] of after.errors) {
    const earlier = before.errors.get(code) ?? [];
    if (details.length <= earlier.length) continue;
    return `would get an error (${code}): ${details.find((detail) => !earlier.includes(detail)) ?? details[0]}`;
  }
  return undefined;
}

/** The same, if a module can no longer be read. */
export function lostModule(before: Health, after: Health): string | undefined {
  const lost = [...after.unread].find((address) => !before.unread.has(address));
  return lost && `could no longer be checked, since ${lost} could not be read.`;
}

/** The same, if it needs other providers. */
export function providerChange(before: Health, after: Health): string | undefined {
  const gained = [...after.providers].find((provider) => !before.providers.has(provider));
  const lost = [...before.providers].find((provider) => !after.providers.has(provider));
  if (gained) return `would need ${gained}${lost ? ` in place of ${lost}` : " too"}.`;
  return lost && `would no longer need ${lost}.`;
}
