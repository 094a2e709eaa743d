import type { LoadedConfig } from "../config/build-config.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { compareText } from "../util/order.js";
import type { Constraints } from "../versions/constraints.js";
import { type Explanation, explain, findProviders } from "./explain.js";
import { coreRequirement } from "./requirements.js";

/** What to ask of some roots. */
export interface WhyQuestion {
  /** A local name, `namespace/type` or an FQN. Leave it out to ask about `required_version`. */
  readonly provider?: string | undefined;
  readonly version?: string | undefined;
}

/** The answer for one root. */
export interface RootAnswer {
  readonly directory: string;
  /** If false, a module or a constraint that could not be read may have more to say. */
  readonly complete: boolean;
  /** One for each provider that the name means here, so none if the root does not need it. */
  readonly explanations: readonly Explanation[];
  readonly allowed: boolean;
}

/** A line that holds roots back: it blocks the version or, if none was asked about, is part of a clash. */
export interface Blocker {
  readonly constraints: Constraints;
  readonly range: Range;
  /** The folders of those roots. */
  readonly roots: readonly string[];
}

/** The answer for all roots. */
export interface WhyAnswer extends WhyQuestion {
  readonly roots: readonly RootAnswer[];
  /** Those that hold back most come first. */
  readonly blockers: readonly Blocker[];
  readonly allowed: boolean;
  readonly complete: boolean;
  /** The problems of loading, each once. */
  readonly diagnostics: readonly Diagnostic[];
}

const LOSES_A_CONSTRAINT = ["invalid-version-constraint", "invalid-required-provider", "invalid-provider-source"];

/** Which roots can use a version, and which lines hold back the others. It keeps none of the trees. */
export function why(
  roots: Iterable<LoadedConfig & { readonly directory?: string }>,
  { provider, version }: WhyQuestion,
): WhyAnswer {
  const answers: RootAnswer[] = [];
  const blockers = new Map<string, Blocker & { roots: string[] }>();
  const diagnostics = new Set<Diagnostic>();
  for (const loaded of roots) {
    const { config, directory = config.module.directory } = loaded;
    const complete = loaded.complete && !loaded.diagnostics.some(({ code }) => LOSES_A_CONSTRAINT.includes(code));
    for (const item of loaded.diagnostics) diagnostics.add(item);
    const requirements = provider === undefined ? [coreRequirement(config)] : findProviders(config, provider);
    const explanations = requirements.map((requirement) => explain(requirement, version));
    answers.push({ directory, complete, explanations, allowed: explanations.every(({ allowed }) => allowed) });
    for (const { constraints, range, blocks, clashes } of explanations.flatMap(({ lines }) => lines)) {
      if (!(version === undefined ? clashes : blocks)) continue;
      const place = `${range.source.filename}:${range.start}`;
      const blocker = blockers.get(place) ?? { constraints, range, roots: [] };
      blockers.set(place, blocker);
      blocker.roots.push(directory);
    }
  }
  return {
    provider,
    version,
    roots: answers,
    blockers: [...blockers.values()].sort(
      (a, b) => b.roots.length - a.roots.length || compareText(a.range.source.filename, b.range.source.filename),
    ),
    allowed: answers.every(({ allowed }) => allowed),
    complete: answers.every(({ complete }) => complete),
    diagnostics: tidyDiagnostics(diagnostics),
  };
}
