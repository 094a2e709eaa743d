// Tells, from their paths and the variables that they set, which tfvars files are alternatives and which go together.
import { addToGroup, groupBy, sortedBy } from "../../util/collections.js";

/** Names that say what a file or folder holds, and not which deployment it is for. */
const GENERIC =
  /^(?:terraform|tofu|tf|auto|enc|sops|main|(?:tf[-_]?|workspace[-_]|env[-_])?(?:var|variable)s?|var[-_]?files|values|inputs|param(?:eter)?s|settings|conf|config(?:uration)?s?|env(?:ironment)?s?|workspaces?|deployments?)$/i;
/** Names of files that go with any deployment. Those of the second kind are passed last. */
const BASE_LAYER =
  /^_*(?:(?:common|defaults?|globals?|shared|base)(?:[-_](?:vars|variables|values|settings|config|tags))?|all|general)$/i;
const BASE_AFFIX = /[-_]common$|^common[-_]/i;
const LATE_LAYER = /^_*(?:secrets?|credentials?|creds|sensitive|overrides?)$/i;
const LATE_AFFIX = /[-_](?:secrets?|credentials|overrides?)$|^(?:secrets?|credentials)[-_]/i;
/** A name such as `prod`, `eu-staging` or `dev2`. */
const ENVIRONMENT =
  /(?:^|[-_.])(?:dev(?:el|elop|elopment)?|(?:pre|non)?prod(?:uction)?|prd|live|stag(?:e|ing)|stg|(?:perf|load)?test(?:ing)?|tst|qa|uat|sit|aat|int(?:egration)?|acc(?:eptance)?|sandbox|sbox|sbx|demo|preview|review|perf|dr)\d*(?:$|[-_.])/i;

export function isEnvironmentName(name: string): boolean {
  return ENVIRONMENT.test(name);
}

/** A tfvars file that is paired with a root. */
export interface CandidateFile {
  /** Its folders and its name with no extension, less those that only name a root: `["envs", "prod"]`. */
  readonly segments: readonly string[];
  /** Those of the root's variables that it sets. */
  readonly names: readonly string[];
}

/** The files of one deployment, in the order in which they are passed. */
export interface FileGroup<T> {
  readonly name: string | undefined;
  readonly files: readonly T[];
  /** Those of `files` that are taken for layers only because they are no alternative to any other. */
  readonly doubtful: ReadonlySet<T>;
}

/** A step in the tree of paths. `envs/prod.tfvars`, `prod/terraform.tfvars` and `secrets/prod.tfvars` share one. */
interface PathNode<T> {
  readonly files: T[];
  readonly below: Map<string, PathNode<T>>;
  /** What is set in it and below it. */
  readonly names: Set<string>;
}

function isLayerName(name: string): boolean {
  return BASE_LAYER.test(name) || LATE_LAYER.test(name);
}

/** `["env", "prod-common", "prod.secrets"]` gives `["prod"]`. */
function tellingNames(segments: readonly string[]): string[] {
  const isTelling = (part: string): boolean => part !== "" && !GENERIC.test(part) && !isLayerName(part);
  const bare = (part: string): string => part.replace(LATE_AFFIX, "").replace(BASE_AFFIX, "");
  const names = segments.map((segment) => segment.split(".").filter(isTelling).map(bare).filter(isTelling).join("."));
  return [...new Set(names.filter(Boolean))];
}

function rankOf({ segments }: CandidateFile): number {
  const parts = segments.flatMap((segment) => segment.split("."));
  if (parts.some((part) => LATE_LAYER.test(part) || LATE_AFFIX.test(part))) return 2;
  return parts.some((part) => BASE_LAYER.test(part) || BASE_AFFIX.test(part)) ? 0 : 1;
}

function treeOf<T extends CandidateFile>(candidates: readonly T[]): PathNode<T> {
  const newStep = (): PathNode<T> => ({ files: [], below: new Map(), names: new Set() });
  const top = newStep();
  for (const candidate of candidates) {
    let step = top;
    for (const name of tellingNames(candidate.segments)) {
      const next = step.below.get(name) ?? newStep();
      step.below.set(name, next);
      step = next;
      for (const variable of candidate.names) step.names.add(variable);
    }
    step.files.push(candidate);
  }
  return top;
}

/**
 * Tests whether a step is an alternative to those beside it. `acme` and `globex` are if they set the same variable. In a
 * folder such as `prod/`, `network` and `compute` go together unless they set mostly the same ones.
 */
function alternativeTest(
  siblings: Iterable<PathNode<unknown>>,
  isInEnvironment: boolean,
): (step: PathNode<unknown>) => boolean {
  const setters = new Map<string, PathNode<unknown>[]>();
  for (const step of siblings) for (const name of step.names) addToGroup(setters, name, step);
  return ({ names }) => {
    const shared = [...names].filter((name) => (setters.get(name)?.length ?? 0) > 1).length;
    return isInEnvironment ? shared > names.size / 2 : shared > 0 || (names.size === 0 && setters.size > 0);
  };
}

interface Alternative<T> {
  /** The names of the alternatives on the way to it. */
  readonly path: readonly string[];
  readonly files: readonly T[];
  readonly doubtful: readonly T[];
}

/** The deployments at and below a step. If there is only one and it has no path, its files are layers. */
function branchesOf<T>(step: PathNode<T>, isInEnvironment: boolean): Alternative<T>[] {
  const isAlternative = alternativeTest(step.below.values(), isInEnvironment);
  const branches: Alternative<T>[] = [];
  const layers: T[] = [];
  for (const [name, next] of step.below) {
    const isEnvironment = isEnvironmentName(name);
    const isNamed = isEnvironment || isAlternative(next);
    for (const branch of branchesOf(next, isInEnvironment || isEnvironment)) {
      if (isNamed) branches.push({ ...branch, path: [name, ...branch.path] });
      else if (branch.path.length > 0) branches.push(branch);
      else layers.push(...branch.files);
    }
  }
  if (branches.length === 0) return [{ path: [], files: [...step.files, ...layers], doubtful: [] }];
  return branches.map(({ path, files, doubtful }) => ({
    path,
    files: [...step.files, ...layers, ...files],
    doubtful: [...layers, ...doubtful],
  }));
}

/** Sorted by name. Files that have no alternative give one group with no name. */
export function groupFiles<T extends CandidateFile>(candidates: readonly T[]): FileGroup<T>[] {
  // `envs/prod` and `regions/prod` are one deployment if they set different variables.
  const byName = groupBy(branchesOf(treeOf(candidates), false), ({ path }) => path.join("-"));
  return sortedBy(byName, ([name]) => name).map(([name, branches]) => ({
    name: name || undefined,
    files: [...new Set(branches.flatMap(({ files }) => files))].sort((a, b) => rankOf(a) - rankOf(b)),
    doubtful: new Set(branches.flatMap(({ doubtful }) => doubtful)),
  }));
}
