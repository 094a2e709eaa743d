import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { lockFileOf } from "../../load/lock-file.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { addToGroup } from "../../util/groups.js";

/** Gives the errors of a root. Rules lie in a later layer, so the caller brings them. */
export type FindErrors = (root: LoadedRoot) => readonly Diagnostic[];

/** By code, the detail of each error. Places move with an edit, so errors are told apart by code and count. */
export type Errors = ReadonlyMap<string, readonly string[]>;

/** What is compared before and after an edit, besides errors. It holds on to no tree. */
export interface Health {
  /** The addresses of the modules that could not be read. */
  readonly unread: ReadonlySet<string>;
  readonly providers: ReadonlySet<string>;
  /** By FQN, the locked versions. */
  readonly pins: ReadonlyMap<string, string>;
}

export function healthOf(root: LoadedRoot): Health {
  const unread = root.config.withTests().filter(({ status, module }) => status !== "loaded" || !module.complete);
  return {
    unread: new Set(unread.map(({ address }) => address || "its own module")),
    providers: new Set(providerRequirements(root.config).keys()),
    pins: new Map(Array.from(lockFileOf(root)?.entries ?? [], ([fqn, { version }]) => [fqn, version])),
  };
}

export function errorsByCode(found: readonly Diagnostic[]): Errors {
  const errors = new Map<string, string[]>();
  for (const { code, detail, summary } of found) addToGroup(errors, code, detail || summary);
  return errors;
}

/** If a root has a further error, the end of a sentence that starts with that root. The functions below give the same. */
export function newError(before: Errors, after: Errors): string | undefined {
  for (const [code, details] of after) {
    const earlier = before.get(code) ?? [];
    if (details.length <= earlier.length) continue;
    return `would get an error (${code}): ${details.find((detail) => !earlier.includes(detail)) ?? details[0]}`;
  }
  return undefined;
}

export function lostModule(before: Health, after: Health): string | undefined {
  const lost = [...after.unread].find((address) => !before.unread.has(address));
  return lost && `could no longer be checked, since ${lost} could not be read.`;
}

export function providerChange(before: Health, after: Health): string | undefined {
  const gained = [...after.providers].find((provider) => !before.providers.has(provider));
  const lost = [...before.providers].find((provider) => !after.providers.has(provider));
  if (gained) return `would need ${gained}${lost ? ` in place of ${lost}` : " too"}.`;
  return lost && `would no longer need ${lost}.`;
}

export function movedPin(before: Health, after: Health): string | undefined {
  const moved = [...before.pins].find(([fqn, version]) => after.pins.get(fqn) !== version);
  return moved && `shares its lock file, and would no longer be locked to ${moved.join(" ")}.`;
}
