import { dirname } from "node:path";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { checkCallArguments } from "../../config/call-arguments.js";
import type { Config } from "../../config/config.js";
import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import type { Version } from "../../versions/version.js";
import { allSettled, type Resolution } from "../modules/resolve.js";
import { type Demand, demandsOf, findClash } from "./demands.js";
import { outermostRemote, type Trees } from "./trees.js";

/** How many releases of one module are fetched at once, in case the first will not do. */
const LOOK_AHEAD = 8;
/** Bounds the search for releases that fit each other, which could take exponential time. */
const MOST_COMBINATIONS = 10_000;
/** These say nothing about a release itself. */
const PASSING_FAILURES = [
  "download-failed",
  "discovery-failed",
  "not-in-cache",
  "install-failed",
  "unsupported-source",
];

/** The provider version that a tree is to admit. */
export interface Goal {
  readonly subject: string;
  readonly version: Version;
}

export interface Release {
  readonly version: string;
  readonly demands: readonly Demand[];
}

export function blocks({ subject, constraints }: Demand, goal: Goal): boolean {
  return subject === goal.subject && !constraints.keeps(goal.version);
}

function nodesThrough({ root }: Resolution, call: ModuleCall): Config[] {
  return root.config.withTests().filter((node) => outermostRemote(node)?.call === call);
}

/** The errors in a call's block, and in the modules that it leads to. */
function errorsOf(tree: Resolution, call: ModuleCall): Diagnostic[] {
  const nodes = nodesThrough(tree, call);
  const folders = new Set(nodes.map(({ module }) => module.directory));
  const { source, start, end } = call.block;
  const errors = tree.root.diagnostics.filter(
    ({ severity, range }) =>
      severity === "error" &&
      range &&
      (folders.has(dirname(range.source.filename)) ||
        (range.source === source && range.start >= start && range.end <= end)),
  );
  // OpenTofu checks arguments only after `init`, but a release that refuses them is no use to it either.
  for (const node of nodes)
    if (node.call === call && node.parent && node.status === "loaded")
      checkCallArguments(call, node.module, reportTo(errors));
  return errors;
}

function identity({ code, detail }: Diagnostic): string {
  return `${code} ${detail}`;
}

/** The releases that one call could move to, tried oldest first and only as far as needed. */
export class Candidates {
  /** Releases that admit the goal and still will not do. */
  readonly rejected: { readonly version: string; readonly reason: string }[] = [];
  /** Why some releases could not be looked at. */
  readonly failures: Diagnostic[] = [];
  private readonly fitting: Release[] = [];
  /** Errors that the tree has today are no reason against a release. */
  private readonly known: ReadonlySet<string>;
  private tried = 0;

  constructor(
    readonly call: ModuleCall,
    private readonly versions: readonly string[],
    private readonly context: { readonly trees: Trees; readonly goal: Goal; readonly rest: readonly Demand[] },
  ) {
    this.known = new Set(errorsOf(context.trees.current, call).map(identity));
  }

  /** One of the releases that admit the goal and fit the parts of the tree that stay. */
  async at(index: number): Promise<Release | undefined> {
    while (index >= this.fitting.length && this.tried < this.versions.length) {
      const batch = this.versions.slice(this.tried, this.tried + LOOK_AHEAD);
      const loading = batch.map((version) => this.context.trees.pinned(new Map([[this.call, version]])));
      for (const tree of await allSettled(loading)) {
        if (index < this.fitting.length) break;
        this.judge(this.versions[this.tried++] as string, tree);
      }
    }
    return this.fitting[index];
  }

  private judge(version: string, tree: Resolution): void {
    const { call } = this;
    const { goal, rest } = this.context;
    const demands = demandsOf(tree.root.config).filter(({ through }) => through === call);
    if (demands.some((demand) => blocks(demand, goal))) return;
    const isWhole = nodesThrough(tree, call).every(({ status, module }) => status === "loaded" && module.complete);
    const errors = errorsOf(tree, call).filter((item) => !this.known.has(identity(item)));
    this.failures.push(...errors.filter(({ code }) => PASSING_FAILURES.includes(code)));
    const clash = findClash(demands, rest, goal.subject);
    const reason =
      errors[0]?.detail ??
      (isWhole
        ? clash && `It leaves no version of ${clash} that the rest of the tree allows.`
        : "It cannot be read in full.");
    if (reason) this.rejected.push({ version, reason });
    else this.fitting.push({ version, demands });
  }
}

/** The oldest releases, one for each call, that also fit each other. An earlier call keeps its older release if it can. */
export async function chooseTogether(
  all: readonly Candidates[],
  rest: readonly Demand[],
  goal: Goal,
): Promise<Release[] | undefined> {
  let budget = MOST_COMBINATIONS;
  const extend = async (chosen: readonly Release[]): Promise<Release[] | undefined> => {
    const next = all[chosen.length];
    if (!next) return [...chosen];
    const fixed = [...rest, ...chosen.flatMap(({ demands }) => demands)];
    for (let index = 0; budget-- > 0; index++) {
      const release = await next.at(index);
      if (!release) break;
      const found = findClash(release.demands, fixed, goal.subject) ? undefined : await extend([...chosen, release]);
      if (found) return found;
    }
    return undefined;
  };
  return extend([]);
}
