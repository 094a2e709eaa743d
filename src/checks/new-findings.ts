import { dirname } from "node:path";
import { CODES } from "../diagnostics/codes.js";
import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import type { GitChange } from "../load/repository/change.js";
import { groupBy } from "../util/collections.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import type { CheckResult } from "./checker.js";

/** Enough to tell places apart, and little enough that a file of one huge line costs no more than another. */
const MAX_CONTEXT_LENGTH = 200;

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}

/** For each line, the nearest line at or above it that starts a top-level block. */
const headersOf = /* @__PURE__ */ memoize((source: Source): readonly string[] => {
  let header = "";
  return source.text.split("\n").map((line) => {
    if (/^[a-z].*\{/.test(line.slice(0, MAX_CONTEXT_LENGTH))) header = squeezed(line.slice(0, line.indexOf("{")));
    return header;
  });
});

/** Where a finding is, in words that stay the same when lines move or are laid out anew. */
export interface FindingContext {
  /** The header of the top-level block that it is in. */
  readonly header: string;
  /** The first line of what it points at. */
  readonly marked: string;
}

export function contextOf({ range }: Diagnostic): FindingContext {
  if (!range) return { header: "", marked: "" };
  const { source, start, end } = range;
  const [marked = ""] = source.text.slice(start, Math.min(end, start + MAX_CONTEXT_LENGTH)).split("\n", 1);
  return { header: headersOf(source)[source.editorPosition(start).line] ?? "", marked: squeezed(marked) };
}

/** What a finding says, less the parts that change with unrelated edits: line numbers, a suggested name, other roots. */
export function gistOf({ code, detail }: Diagnostic): string {
  if (code === "shared-state") return code;
  return `${code} ${detail.replace(/(?<=\.\w+):\d+(:\d+)?/g, "").replace(/ Did you mean .*/, "")}`;
}

/** A finding in terms that can be compared across a change. Its paths are the present ones. */
interface Description extends FindingContext {
  readonly finding: Diagnostic;
  readonly gist: string;
  readonly file: string;
  readonly folder: string;
}

export const CODES_OF_MISSING_SOURCES = ["undeclared-provider", "provider-source-mismatch"];
/** These are about a whole module, and point at whichever of its blocks comes first. */
const CODES_OF_WHOLE_MODULES = [...CODES_OF_MISSING_SOURCES, "lock-missing-provider"];

/** A word that may be a path, less the full stop of its sentence. */
const PATH_IN_MESSAGE = /[^\s"(),:]{0,1000}[^\s"(),:.]/g;

/** Gives a message the present names of the renamed files and folders that it mentions. */
function pathRenamer(presentPaths: ReadonlyMap<string, string>): (text: string) => string {
  const names = new Map<string, string>();
  for (const [formerPath, path] of presentPaths) {
    names.set(displayPath(formerPath), displayPath(path));
    names.set(displayPath(dirname(formerPath)), displayPath(dirname(path)));
  }
  names.delete(".");
  const rename = (path: string): string => {
    const slash = path.lastIndexOf("/");
    return names.get(path) ?? (slash > 0 ? rename(path.slice(0, slash)) + path.slice(slash) : path);
  };
  return (text) => (names.size > 0 ? text.replace(PATH_IN_MESSAGE, rename) : text);
}

/** Whether a root had a deployment before the change. */
type DeploymentTest = (root: string, name: string) => boolean;

/** Pairs present findings with older ones. An older finding excuses only one, so one more of a kind is always new. */
class FindingPairing {
  /** Those that have a partner, and are new all the same. */
  readonly spread: Description[] = [];

  constructor(
    public unpaired: readonly Description[],
    private older: readonly Description[],
    private readonly existed: DeploymentTest,
  ) {}

  pairBy(
    keyOf: (present: Description) => string,
    olderKeyOf: (older: Description) => string | undefined = keyOf,
  ): void {
    const candidates = groupBy(this.older, olderKeyOf);
    const paired = new Set<Description>();
    this.unpaired = this.unpaired.filter((description) => {
      const partner = candidates.get(keyOf(description))?.pop();
      if (partner) paired.add(partner);
      if (partner && this.hasSpread(description.finding, partner.finding)) this.spread.push(description);
      return !partner;
    });
    this.older = this.older.filter((description) => !paired.has(description));
  }

  /** Whether a finding now holds for a deployment that was free of it, as when prod gets the mistake that dev had. */
  private hasSpread({ code, deployments = [] }: Diagnostic, { deployments: older = [] }: Diagnostic): boolean {
    // A user's rule is about instances, so one more root that passes a bad value to a shared module is news.
    const countRoots = (all: typeof older): number => new Set(all.map(({ root }) => root)).size;
    if (!Object.hasOwn(CODES, code) && countRoots(deployments) > countRoots(older)) return true;
    const had = new Set(older.flatMap(({ root, deployment }) => [root, `${root}\0${deployment}`]));
    return deployments.some(
      ({ root, deployment }) =>
        deployment && had.has(root) && !had.has(`${root}\0${deployment}`) && this.existed(root, deployment),
    );
  }
}

/** The blocks of the files in which these findings lie, each as its folder and its header. */
function blocksAround(descriptions: readonly Description[]): Set<string> {
  const sources = new Set(descriptions.flatMap(({ finding }) => finding.range?.source ?? []));
  return new Set(
    [...sources].flatMap((source) => headersOf(source).map((header) => `${dirname(source.filename)}\n${header}`)),
  );
}

/** Leaves out the findings that were there before a change, also where lines have moved or files were renamed. */
export function onlyNewFindings(
  present: CheckResult,
  former: CheckResult,
  change: GitChange,
  existed: DeploymentTest,
): CheckResult {
  if (former.diagnostics.length === 0) return withFindings(present, present.diagnostics);
  const presentPaths = new Map(Array.from(change.renames(), ([path, formerPath]) => [formerPath, path]));
  const renamePaths = pathRenamer(presentPaths);
  const describe = (finding: Diagnostic, renames?: ReadonlyMap<string, string>): Description => {
    const written = finding.range?.source.filename ?? "";
    const file = renames?.get(written) ?? written;
    const gist = `${finding.severity} ${renamePaths(gistOf(finding))}`;
    return { finding, gist, file, folder: dirname(file), ...contextOf(finding) };
  };
  const pairing = new FindingPairing(
    present.diagnostics.map((finding) => describe(finding)),
    former.diagnostics.map((finding) => describe(finding, presentPaths)),
    existed,
  );

  // From the surest to the loosest: the same text, the same block in any file of the module, and the same module.
  pairing.pairBy(({ gist, file, header, marked }) => `${gist}\n${file}\n${header}\n${marked}`);
  pairing.pairBy(({ gist, folder, header }) => `${gist}\n${folder}\n${header}`);
  // If its block is still there, an older finding was mended, and one in another block is new. If not, it was renamed.
  const blocks = blocksAround(pairing.unpaired);
  pairing.pairBy(
    ({ gist, folder }) => `${gist}\n${folder}`,
    ({ finding, gist, folder, header }) =>
      CODES_OF_WHOLE_MODULES.includes(finding.code) || !blocks.has(`${folder}\n${header}`)
        ? `${gist}\n${folder}`
        : undefined,
  );
  // A provider with no entry had no constraint either. So `aws = { source = … }`, as `--fix` writes it, is nothing new.
  pairing.pairBy(
    ({ finding, folder }) => `${finding.code}\n${folder}`,
    ({ finding, folder }) =>
      CODES_OF_MISSING_SOURCES.includes(finding.code) ? `unconstrained-provider\n${folder}` : undefined,
  );
  const fresh = new Set([...pairing.unpaired, ...pairing.spread].map(({ finding }) => finding));
  return withFindings(
    present,
    present.diagnostics.filter((finding) => fresh.has(finding)),
  );
}

function withFindings(present: CheckResult, diagnostics: readonly Diagnostic[]): CheckResult {
  return {
    ...present,
    diagnostics,
    valid: !hasErrors(diagnostics),
    olderCount: present.diagnostics.length - diagnostics.length,
  };
}
