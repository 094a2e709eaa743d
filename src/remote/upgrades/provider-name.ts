import { impliedProvider } from "../../addresses/provider.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import { findProviders } from "../../requirements/explain.js";
import { listOf, quote } from "../../util/wording.js";

/** What a provider's name means in all the roots of a run. */
export interface Meaning {
  /** The name to look up in each root. */
  readonly name: string;
  /** Whether a provider that the name finds is meant. It is given as the engine would display it. */
  covers(provider: string): boolean;
  /** Set if it stands for several providers, and nothing says which is meant. */
  readonly ambiguity: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** A fork has versions of its own, so one run moves one provider: the one that the bare name implies, if that is in use. */
export function meaningOf(name: string, roots: readonly LoadedRoot[]): Meaning {
  const displayed = roots.flatMap(({ config, engine }) =>
    findProviders(config, name).map(({ provider }) => provider.display(engine)),
  );
  const meanings = [...new Set(displayed)];
  const [first] = roots;
  const plain = { name, covers: () => true, ambiguity: undefined, diagnostics: [] };
  if (!first || meanings.length <= 1) return plain;
  const implied = name.includes("/") ? name : impliedProvider(name, first.engine).display(first.engine);
  const stands = `${quote(name)} stands for ${listOf(meanings, "and")}.`;
  if (!meanings.includes(implied)) return { ...plain, ambiguity: `${stands} Give the full address of one.` };
  const detail = `${stands} Only ${implied} is upgraded. For another, give its full address.`;
  return {
    ...plain,
    covers: (provider) => provider === implied,
    diagnostics: [diagnostic("ambiguous-provider-name", undefined, detail)],
  };
}
