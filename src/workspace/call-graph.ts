// Which modules does a folder call? The answer needs no tree and no remote module. The search asks it for all folders
// at once (search/folder-calls.ts), and `affected` for one root, with all that its values may be (affected/module-graph.ts).

import { resolve } from "node:path";
import type { ModuleSource } from "../addresses/module-source.js";
import { splitQuery } from "../addresses/source-text.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import { callTargets } from "../config/call-target.js";
import { Decoder } from "../config/decoder.js";
import type { Module } from "../config/module.js";
import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { ENGINES } from "../engines/engines.js";
import { isTemplateText } from "../hcl/json/string.js";
import { NULL, stringValue } from "../hcl/values/value.js";
import { memoize } from "../util/memoize.js";
import type { Callees } from "./guesses/scope.js";

/** Says how many of the folders have been read, or of the roots have been traced. */
export type Progress = (done: number, total: number, unit: "folders" | "roots") => void;

/** A call's source, if it is plain text. */
export function writtenSource({ source }: ModuleCall): string | undefined {
  const expression = source?.expression;
  if (expression?.kind === "string") return expression.value;
  return expression?.kind === "json-string" && !isTemplateText(expression.value) ? expression.value : undefined;
}

/** What a call asks for if its source is this text. Its version may yet turn out to be null, so that does not count. */
export function sourceOf(text: string, call: ModuleCall, caller: Module): ModuleSource | undefined {
  const decoder = new Decoder(ENGINES[caller.engine], ignoreProblems);
  return callTargets(call, (argument) => [argument === call.source ? stringValue(text) : NULL], decoder)[0]?.source;
}

/** The path on this machine that a source names. */
export function sourcePath(source: ModuleSource, { directory }: Module): string | undefined {
  if (source.kind === "local") return resolve(directory, source.normalized);
  if (source.kind !== "remote" || !/^file:/i.test(source.url)) return undefined;
  const path = splitQuery(source.url)[0].replace(/^file:(?:\/\/[^/]*)?/i, "");
  const decoded = path.replace(/(?:%[\da-f]{2})+/gi, (code) => Buffer.from(code.replaceAll("%", ""), "hex").toString());
  return resolve(directory, decoded, source.subdirectory);
}

/** A module, once for all the calls that lead to it. */
export interface CallNode<Node> {
  readonly module: Module;
  readonly callers: { readonly parent: Node; readonly call: ModuleCall }[];
}

/** Modules, and who calls whom. Unlike a Config, it grows with the modules and not with the calls, and may have cycles. */
export abstract class CallGraph<Node extends CallNode<Node>> {
  readonly modules = new Map<Module, Node>();
  /** The calls whose source is no plain text. Where they lead depends on values, so `walk` only gathers them. */
  protected readonly computed: { readonly node: Node; readonly call: ModuleCall }[] = [];
  readonly calleesOf = memoize((_call: ModuleCall): Callees => ({ modules: new Set(), isOpen: false }));
  private readonly waiting: Node[] = [];

  /** Looks at a new module, and gives the calls that it makes. */
  protected abstract enter(node: Node): Iterable<ModuleCall>;
  /** Links a call to each module that its source names. */
  protected abstract follow(node: Node, call: ModuleCall, source: string): void;

  protected nodeFor(module: Module, create: () => Node): Node {
    const known = this.modules.get(module);
    if (known) return known;
    const node = create();
    this.modules.set(module, node);
    this.waiting.push(node);
    return node;
  }

  /** Adds an edge. False if the graph had it already. */
  protected link(parent: Node, call: ModuleCall, { module, callers }: Node): boolean {
    const { modules } = this.calleesOf(call);
    // One file, and so one call, is in two modules where a folder is read for both engines.
    if (modules.has(module) && callers.some((caller) => caller.parent === parent && caller.call === call)) return false;
    modules.add(module);
    callers.push({ parent, call });
    return true;
  }

  /** Follows the calls of the modules that were added, and of all that those lead to. */
  protected walk(): void {
    for (const node of this.waiting) {
      for (const call of this.enter(node)) {
        const source = writtenSource(call);
        if (source === undefined) this.computed.push({ node, call });
        else this.follow(node, call, source);
      }
    }
    this.waiting.length = 0;
  }
}
