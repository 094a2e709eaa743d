import { basename, dirname } from "node:path";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { parseFile } from "../../config/file.js";
import { configurationFiles, isConfigurationFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { Site } from "../../config/walk/sites.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES, otherEngine } from "../../engines/engines.js";
import { FileProblem } from "../../load/files/files.js";
import { FolderListing, readModule } from "../../load/modules/folder-reader.js";
import { isWithin, upwards } from "../../util/paths.js";
import { CallGraph, type CallNode, sourceOf, sourcePath, writtenSource } from "../call-graph.js";
import { GuessContext } from "../guesses/context.js";
import { type Guess, textsOf } from "../guesses/guess.js";
import type { GuessTree } from "../guesses/scope.js";
import { type GuessScope, MergedScope } from "../guesses/scope.js";
import { ANY_NAME, isExact, join, knownStart, type Text } from "../guesses/texts.js";
import { type InputChain, via } from "./inputs.js";
import { pathPattern } from "./path-pattern.js";
import type { RootTree } from "./root-tree.js";

/** The start of a source that is enough to show that it is not on this machine. */
const REMOTE_START = /^(?![./\\]|(?:\w+::)?file:|\w+::\/)(?:[\w-]+[./@]|(?:\w+::)?\w+(?::\/\/|@))/i;

/**
 * What a unit may lack without hiding a call. A remote source cannot call into the repository, and a file or a source
 * that is missing is among the unit's reads.
 */
const HARMLESS_GAPS = ["module-not-installed", "module-stale", "terragrunt-invalid", "terragrunt-missing-input"];

/** A module that a call may lead to, and the chain from there to the root. */
interface CalledModule {
  readonly module: Module;
  readonly chain: InputChain;
}

/** A module in the tree of one root, once for all the calls that lead to it. */
export class CalledFolder implements CallNode<CalledFolder> {
  readonly callers: { readonly parent: CalledFolder; readonly call: ModuleCall }[] = [];
  /** The scopes that it has without a caller: as the root module, or as the module of a test. */
  readonly ownScopes: (() => GuessScope)[] = [];
  private merged: GuessScope | undefined;

  /** `chain` leads from the module to the root. */
  constructor(
    readonly module: Module,
    readonly chain: InputChain,
    private readonly guesses: () => GuessTree,
  ) {}

  /** What its names may mean under any of its callers. */
  get scope(): GuessScope {
    this.merged ??= new MergedScope(this.guesses(), this.module, () => [
      ...this.ownScopes.map((scope) => scope()),
      ...this.callers.map(({ parent, call }) => parent.scope.child(call, this.module)),
    ]);
    return this.merged;
  }

  /** The place of one of its arguments, before any loop inside the argument. */
  contextAt({ part, blocks, attribute }: Site): GuessContext {
    const { declaration } = part;
    const isRepeated = "forEach" in declaration && !(attribute.name === "for_each" && blocks.length === 1);
    return new GuessContext(this.scope, isRepeated ? this.scope.iterationOf(declaration) : undefined);
  }

  valueAt(site: Site): Guess {
    return this.contextAt(site).inside(site.bindings).guess(site.attribute.expression);
  }

  forgetValues(): void {
    this.merged = undefined;
  }
}

/** The modules that a root may load. It notes their folders as inputs. */
export class ModuleGraph extends CallGraph<CalledFolder> {
  constructor(
    private readonly tree: RootTree,
    private readonly guesses: () => GuessTree,
  ) {
    super();
  }

  add(module: Module, chain: InputChain): CalledFolder {
    return this.nodeFor(module, () => new CalledFolder(module, chain, this.guesses));
  }

  /** A computed source may depend on callers that are found later, so those are followed until nothing new turns up. */
  run(): void {
    for (let hasGrown = true; hasGrown; ) {
      this.walk();
      hasGrown = this.computed.filter(({ node, call }) => this.follow(node, call)).length > 0;
      for (const node of this.modules.values()) node.forgetValues();
    }
  }

  /** `scope` is asked for only if the source is computed. */
  targetsOf(call: ModuleCall, caller: Module, scope: () => GuessScope, chain: InputChain): CalledModule[] {
    const written = writtenSource(call);
    const texts = written === undefined ? call.source && textsOf(scope().evaluate(call.source.expression)) : [written];
    if (!texts?.length) this.leaveOpen(call, "This call has no usable source.");
    const paths = (texts ?? []).flatMap((text) => this.pathsFor(text, call, caller, chain));
    return paths.flatMap((path) => this.targetsAt(path, call, caller, chain));
  }

  /** A module, and what the other engine reads in its folder, if that engine may be the one and it could matter. */
  readingsOf(module: Module): Module[] {
    const { directory, engine } = module;
    const { root, folder } = this.tree;
    if (root.engineEvidence.kind !== "default" || engine !== root.engine) return [module];
    const listing = FolderListing.of(root.files, directory, folder.overlay);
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
  protected follow(node: CalledFolder, call: ModuleCall): boolean {
    const outer = via(node.chain, node.module.directory, "calls", call.range);
    const targets = this.targetsOf(call, node.module, () => node.scope, outer);
    return targets.filter(({ module, chain }) => this.link(node, call, this.add(module, chain))).length > 0;
  }

  protected enter(node: CalledFolder): Iterable<ModuleCall> {
    this.noteModule(node);
    return node.module.calls.values();
  }

  /** A source that is only partly known leads to each module that fits what is known of it. */
  private pathsFor(text: Text, call: ModuleCall, caller: Module, chain: InputChain): string[] {
    if (isExact(text)) {
      const source = sourceOf(text, call, caller);
      const path = source && sourcePath(source, caller);
      return path ? [path] : this.leaveOpen(call, source ? undefined : "This is not a module source.");
    }
    if (REMOTE_START.test(knownStart(text))) return this.leaveOpen(call);
    const pattern = pathPattern(text, caller.directory);
    if (pattern?.base === undefined || !knownStart(text).startsWith("."))
      return this.leaveOpen(call, "This source needs a value that no default, tfvars file or --var gives.");
    this.tree.inputs.everythingAt(pattern, chain);
    const files = this.tree.shared.repository.filesFitting({
      base: pattern.base,
      rest: join([pattern.rest ?? "", "/", ANY_NAME]),
    });
    return [...new Set(files.filter((file) => isConfigurationFile(basename(file))).map((file) => dirname(file)))];
  }

  /** For a call that may lead to a module that is not read. With a `doubt`, that may be any module. */
  private leaveOpen(call: ModuleCall, doubt?: string): [] {
    if (doubt) this.tree.inputs.giveUp("unknown-calls", call.source?.expression ?? call.range, doubt);
    this.calleesOf(call).isOpen = true;
    return [];
  }

  private targetsAt(path: string, call: ModuleCall, caller: Module, outer: InputChain): CalledModule[] {
    const { inputs, root, folder, absentModules } = this.tree;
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
    return this.leaveOpen(call, module.isMissing || module.code === "ENOTDIR" ? undefined : module.message);
  }

  private noteModule({ module, chain }: CalledFolder): void {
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
