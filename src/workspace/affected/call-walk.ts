import { dirname } from "node:path";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { parseFile } from "../../config/file.js";
import { configurationFiles } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES, otherEngine } from "../../engines/engines.js";
import { FileProblem } from "../../load/files.js";
import { Listing, readModule } from "../../load/folder-reader.js";
import { isWithin, upwards } from "../../util/paths.js";
import { textsOf } from "../guesses/guess.js";
import type { GuessScope } from "../guesses/scope.js";
import { ANY_NAME } from "../guesses/texts.js";
import { writtenSource } from "../outline.js";
import { destinationOf } from "./call-sources.js";
import { type Chain, via } from "./inputs.js";
import type { ModuleNode } from "./module-graph.js";
import type { RootTree } from "./root-tree.js";

/**
 * What a unit may lack without hiding a call. A remote source cannot call into the repository, and a file or a source
 * that is missing is among the unit's reads.
 */
const HARMLESS_GAPS = ["module-not-installed", "module-stale", "terragrunt-invalid", "terragrunt-missing-input"];

/** A module that a call may lead to, and the chain from there to the root. */
interface Target {
  readonly module: Module;
  readonly chain: Chain;
}

/** Fills the graph of a root with the modules that its calls lead to, and notes their folders as inputs. */
export class CallWalk {
  constructor(private readonly tree: RootTree) {}

  /** A computed source may depend on callers that are found later, so those are followed until nothing new turns up. */
  run(): void {
    const { modules } = this.tree.graph;
    const computed: { node: ModuleNode; call: ModuleCall }[] = [];
    const entered = new Set<ModuleNode>();
    for (let hasGrown = true; hasGrown; ) {
      for (const node of modules.values()) {
        if (entered.has(node)) continue;
        entered.add(node);
        this.noteModule(node);
        for (const call of node.module.calls.values()) {
          if (writtenSource(call) === undefined) computed.push({ node, call });
          else this.follow(node, call);
        }
      }
      hasGrown = computed.filter(({ node, call }) => this.follow(node, call)).length > 0;
      for (const node of modules.values()) node.forgetValues();
    }
  }

  /** `scope` is asked for only if the source is computed. */
  targetsOf(call: ModuleCall, caller: Module, scope: () => GuessScope, chain: Chain): Target[] {
    const { inputs, graph, shared } = this.tree;
    const range = call.source?.expression ?? call.range;
    const written = writtenSource(call);
    const texts = written === undefined ? call.source && textsOf(scope().evaluate(call.source.expression)) : [written];
    if (!texts?.length) inputs.giveUp("unknown-calls", range, "This call has no usable source.");
    return (texts ?? []).flatMap((text) => {
      const destination = destinationOf(text, call, caller, shared.repository);
      if (destination.kind === "folders") {
        if (destination.pattern) inputs.everythingAt(destination.pattern, chain);
        return destination.paths.flatMap((path) => this.targetsAt(path, call, caller, chain));
      }
      if (destination.kind === "unknown") inputs.giveUp("unknown-calls", range, destination.reason);
      graph.calleesOf(call).isOpen = true;
      return [];
    });
  }

  /** A module, and what the other engine reads in its folder, if that engine may be the one and it could matter. */
  readingsOf(module: Module): Module[] {
    const { directory, engine } = module;
    const { root, folder } = this.tree;
    if (root.engineEvidence.kind !== "default" || engine !== root.engine) return [module];
    const listing = Listing.of(root.files, directory, folder.overlay);
    if (listing instanceof FileProblem) return [module];
    const other = otherEngine(ENGINES[engine]);
    const usual = new Set(configurationFiles(listing.names, ENGINES[engine]));
    const extra = configurationFiles(listing.names, other).filter((name) => !usual.has(name));
    const hasOnlySettings = listing
      .parseAll(extra, other.name, parseFile, [])
      .every(({ body }) => body.attributes.length === 0 && body.blocks.every(({ type }) => type === "terraform"));
    if (hasOnlySettings) return [module];
    const second = readModule(root.files, directory, other.name, folder.overlay);
    return second instanceof FileProblem ? [module] : [module, second];
  }

  /** Says whether the call leads anywhere new. */
  private follow(node: ModuleNode, call: ModuleCall): boolean {
    const outer = via(node.chain, node.module.directory, "calls", call.range);
    const targets = this.targetsOf(call, node.module, () => node.scope, outer);
    return targets.filter(({ module, chain }) => this.tree.graph.addCall(node, call, module, chain)).length > 0;
  }

  private targetsAt(path: string, call: ModuleCall, caller: Module, outer: Chain): Target[] {
    const { inputs, root, folder, graph, absentModules } = this.tree;
    const { end, chain } = inputs.path(path, outer);
    const laid = folder.overlay?.locate(end);
    if (typeof laid === "string" && laid !== end) inputs.module(laid, chain);
    const module = readModule(root.files, end, caller.engine, folder.overlay);
    if (module instanceof FileProblem || module.files.length === 0) {
      absentModules.push(end);
      // A folder without configuration files may be there only because of a module further down.
      inputs.files({ base: end }, chain);
    }
    if (!(module instanceof FileProblem)) return this.readingsOf(module).map((reading) => ({ module: reading, chain }));
    // A missing module has no calls to hide. Its path is in no chain, since a secret may have gone into it.
    graph.calleesOf(call).isOpen = true;
    if (!module.isMissing && module.code !== "ENOTDIR") inputs.giveUp("unknown-calls", call.range, module.message);
    return [];
  }

  private noteModule({ module, chain }: ModuleNode): void {
    const { inputs, folder } = this.tree;
    inputs.module(module.directory, chain);
    if (module.complete) return;
    const gaps = folder.overlay?.gapsIn(module.directory) ?? [];
    const isCut = module.files.some(({ body }) => body.truncated);
    const isUnreadable = module.diagnostics.some(({ code }) => code === "unreadable-file");
    if (gaps.length === 0 || isCut || isUnreadable) {
      this.giveUp(module.diagnostics.find(({ severity }) => severity === "error") ?? module.diagnostics[0]);
    }
    for (const gap of gaps) {
      // What a wrapper adds to a root is among its `reads`. Only a template, which has a range, may name anything.
      if (gap.code === "wrapper-not-followed" && !gap.range) continue;
      if (gap.code === "terragrunt-unknown-value") this.addFilesForProgram(gap);
      else if (!HARMLESS_GAPS.includes(gap.code)) this.giveUp(gap);
    }
  }

  private giveUp(cause: Diagnostic | undefined): void {
    this.tree.inputs.giveUp("unknown-calls", cause?.range, `This may hide a call. ${cause?.detail ?? ""}`.trim());
  }

  /** A program that writes a unit's text is mostly told the unit's folder, and looks for settings above it. */
  private addFilesForProgram({ range }: Diagnostic): void {
    const { inputs, root } = this.tree;
    const top = range ? dirname(range.source.filename) : root.directory;
    for (const base of [...upwards(dirname(root.directory))].filter((folder) => isWithin(folder, top))) {
      inputs.files({ base, rest: ANY_NAME }, via(undefined, root.directory, "reads", range));
    }
  }
}
