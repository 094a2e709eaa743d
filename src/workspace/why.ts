import type { LoadedConfig } from "../config/build-config.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { type Range, writtenRange } from "../diagnostics/source.js";
import { lockedVersion } from "../load/lock/pins.js";
import type { LoadedRoot } from "../load/root.js";
import { type ConstraintLine, type Explanation, explain, findProviders } from "../requirements/explain.js";
import { coreRequirement } from "../requirements/requirements.js";
import { compareText } from "../util/collections.js";
import { isWithin } from "../util/paths.js";
import type { Constraints } from "../versions/constraints.js";
import { VersionTarget } from "../versions/target.js";

/** What to ask of some roots. */
export interface WhyQuestion {
  /** A local name, `namespace/type` or an FQN. Leave it out to ask about `required_version`. */
  readonly provider?: string | undefined;
  /** One release, or any of a line such as `6` or `6.2`. */
  readonly version?: string | undefined;
}

/** A tree to ask about. Only of a `LoadedRoot` is the lock file known. */
export type WhyRoot = LoadedRoot | (LoadedConfig & { readonly directory?: string });

/** The answer for one root. */
export interface RootAnswer {
  readonly directory: string;
  /** Whether it is a module that is not deployed by itself. */
  readonly isLibrary: boolean;
  /** If false, a module or a constraint that could not be read may have more to say. */
  readonly complete: boolean;
  /** One for each provider that the name means here, so none if the root does not need it. */
  readonly explanations: readonly Explanation[];
  readonly allowed: boolean;
  /** Whether the version is not allowed, for another reason than that the root is past it. */
  readonly heldBack: boolean;
  /** The locked version, if it is past the one that was asked about, although the constraints allow that. */
  readonly newerPin: string | undefined;
}

/** A line that holds roots back: it blocks the version or, if none was asked about, is part of a clash. */
export interface Blocker {
  readonly constraints: Constraints;
  readonly range: Range;
  /** If the line lies in a remote module: where the user's own files ask for that module. */
  readonly call: Range | undefined;
  /** The folders of those roots. */
  readonly roots: readonly string[];
}

/** The answer for all roots. */
export interface WhyAnswer extends WhyQuestion {
  readonly roots: readonly RootAnswer[];
  /** Those that hold back most come first. */
  readonly blockers: readonly Blocker[];
  /** Whether every root allows the version. */
  readonly allowed: boolean;
  /** Whether some root is held back. */
  readonly heldBack: boolean;
  readonly complete: boolean;
  /** The problems of loading, each once. */
  readonly diagnostics: readonly Diagnostic[];
}

const LOSES_A_CONSTRAINT = ["invalid-version-constraint", "invalid-required-provider", "invalid-provider-source"];

function isHeldBack({ allowed, alreadyNewer }: Explanation): boolean {
  return !allowed && !alreadyNewer;
}

function newerPinOf(root: LoadedRoot, { provider, allowed }: Explanation, version: string): string | undefined {
  const target = VersionTarget.parse(version, "provider");
  const locked = provider && allowed ? lockedVersion(root, provider) : undefined;
  return locked && target instanceof VersionTarget && target.isBefore(locked) ? `${locked}` : undefined;
}

function answerFor(loaded: WhyRoot, { provider, version }: WhyQuestion): RootAnswer {
  const { config, directory = config.module.directory } = loaded;
  const root = "workingFolder" in loaded ? loaded : undefined;
  const requirements = provider === undefined ? [coreRequirement(config)] : findProviders(config, provider);
  const plain = requirements.map((requirement) => explain(requirement, version));
  const explanations = root ? plain.map((explanation) => atUnitSource(explanation, root)) : plain;
  const [newerPin] = root && version ? explanations.flatMap((one) => newerPinOf(root, one, version) ?? []) : [];
  return {
    directory,
    isLibrary: root?.role.kind === "library",
    complete: loaded.complete && !loaded.diagnostics.some(({ code }) => LOSES_A_CONSTRAINT.includes(code)),
    explanations,
    allowed: explanations.every(({ allowed }) => allowed),
    heldBack: explanations.some(isHeldBack),
    newerPin,
  };
}

/** Which roots can use a version, and which lines hold back the others. It keeps none of the trees. */
export function why(roots: Iterable<WhyRoot>, { provider, version }: WhyQuestion): WhyAnswer {
  const answers: RootAnswer[] = [];
  const blockers = new Map<string, Blocker & { roots: string[] }>();
  const diagnostics = new Set<Diagnostic>();
  for (const loaded of roots) {
    const answer = answerFor(loaded, { provider, version });
    answers.push(answer);
    for (const item of loaded.diagnostics) diagnostics.add(item);
    for (const line of answer.explanations.filter(isHeldBack).flatMap(({ lines }) => lines)) {
      if (version === undefined ? line.clashes : line.blocks) addBlocker(blockers, line, loaded, answer.directory);
    }
  }
  return {
    provider,
    version,
    roots: answers,
    blockers: [...blockers.values()].sort(
      (a, b) => b.roots.length - a.roots.length || comparePlaces(a.call ?? a.range, b.call ?? b.range),
    ),
    allowed: answers.every(({ allowed }) => allowed),
    heldBack: answers.some(({ heldBack }) => heldBack),
    complete: answers.every(({ complete }) => complete),
    diagnostics: tidyDiagnostics(diagnostics),
  };
}

/** All that a Terragrunt unit takes from its remote source is changed through that source. */
function atUnitSource(explanation: Explanation, { directory, dataDirectory, workingFolder }: LoadedRoot): Explanation {
  const sourceRange = workingFolder.source?.request.sourceRange;
  if (!sourceRange) return explanation;
  const isOwn = ({ source: { filename, pieces } }: Range): boolean =>
    pieces !== undefined || (isWithin(filename, directory) && !isWithin(filename, dataDirectory));
  const lines = explanation.lines.map((line) => {
    const places = line.editableCalls.length > 0 ? line.editableCalls : [line.range];
    return places.every(isOwn) ? line : { ...line, editableCalls: [...line.editableCalls.filter(isOwn), sourceRange] };
  });
  return { ...explanation, lines };
}

/** One place that a user can edit is one blocker, whatever links, generated texts or installed copies come from it. */
function addBlocker(
  blockers: Map<string, Blocker & { roots: string[] }>,
  line: ConstraintLine,
  loaded: WhyRoot,
  root: string,
): void {
  const { constraints, range, editableCalls } = line;
  for (const call of editableCalls.length > 0 ? editableCalls : [undefined]) {
    const { source, start } = writtenRange(call ?? range);
    const file = "files" in loaded ? loaded.files.physicalPath(source.filename) : source.filename;
    const key = `${file}:${start} ${constraints.text}`;
    const blocker = blockers.get(key) ?? { constraints, range, call, roots: [] };
    blockers.set(key, blocker);
    if (blocker.roots.at(-1) !== root) blocker.roots.push(root);
  }
}

/** By file, and then by place in the file. */
export function comparePlaces(a: Range, b: Range): number {
  const [first, second] = [writtenRange(a), writtenRange(b)];
  return compareText(first.source.filename, second.source.filename) || first.start - second.start;
}
