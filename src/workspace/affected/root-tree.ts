import { dirname, isAbsolute } from "node:path";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { parseFile } from "../../config/file.js";
import { configurationFiles } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { TestFile } from "../../config/test-files/test-file.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES, otherEngine } from "../../engines/engines.js";
import { fileAccessOf } from "../../load/confined-files.js";
import { FileProblem } from "../../load/files.js";
import { Listing, readModule, readTests } from "../../load/folder-reader.js";
import { assemble } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import type { WorkingFolder } from "../../load/working-folder.js";
import { isWithin, upwards } from "../../util/paths.js";
import { fromTexts, type Guess, OUTSIDE, PLAIN, textsOf, union, wildcard } from "../guesses/guess.js";
import { GuessScope } from "../guesses/scope.js";
import { ANY_BELOW, ANY_NAME } from "../guesses/texts.js";
import { GuessTree } from "../guesses/tree.js";
import { writtenSource } from "../outline.js";
import { destinationOf } from "./call-sources.js";
import { type Chain, Inputs, via } from "./inputs.js";
import { ModuleTree, type TreeModule } from "./module-tree.js";
import { type PathPattern, pathPattern } from "./path-pattern.js";
import { RootVariables } from "./root-variables.js";
import { ownFolder, type SharedFacts } from "./shared-facts.js";
import { TestScope } from "./test-scope.js";

/** A unit's remote source need not be installed, since it cannot call into the repository. */
function isNotInstalled({ code }: Diagnostic): boolean {
  return code === "module-not-installed" || code === "module-stale";
}

function isProgramOutput({ code }: Diagnostic): boolean {
  return code === "terragrunt-unknown-value";
}

/** The modules of one root, found without installing or reading any remote one, and the values in them. */
export class RootTree {
  readonly inputs: Inputs;
  readonly folder: WorkingFolder;
  readonly tree = new ModuleTree(() => this.guesses);
  /** The root module. There are two if the engines read different files, and nothing says which engine is used. */
  readonly tops: readonly TreeModule[];
  readonly tests: readonly TestFile[];
  /** The folders that are called, and that are missing or empty. */
  readonly absent: string[] = [];
  private readonly module: Module;
  private rootVariables: RootVariables | undefined;
  private guessTree: GuessTree | undefined;

  constructor(
    readonly root: Root,
    readonly shared: SharedFacts,
    withTests = root.loader.options.tests !== false,
  ) {
    this.inputs = new Inputs(shared.repository);
    this.folder = assemble(root);
    this.module = root.loader.loadModule(root.directory);
    const unreadable: Diagnostic[] = [];
    this.tests = withTests ? readTests(root, this.folder, unreadable) : [];
    for (const { range, detail } of unreadable) this.inputs.giveUp("unknown-calls", range, detail);

    const isOwn = this.module.directory === root.directory;
    const chain = isOwn ? undefined : via(undefined, root.directory, "calls");
    this.tops = [this.module, ...this.otherReading(this.module)].map((module) => this.tree.add(module, chain));
    for (const top of this.tops) top.ownScopes.push(() => this.plainScope(top.module));
    this.addTests();
    this.followCalls();
  }

  get variables(): RootVariables {
    this.rootVariables ??= new RootVariables(this.root, this.folder, this.module, this.shared.variableFiles);
    return this.rootVariables;
  }

  /** Where relative paths start. Terragrunt copies a unit's own files into the folder of its source. */
  get starts(): string[] {
    return [...new Set([this.module.directory, ownFolder(this.root)])];
  }

  /** Whether a path is absolute and starts outside the repository, as one for another machine does. */
  isElsewhere(path: string, { base }: PathPattern): boolean {
    return isAbsolute(path) && base !== undefined && !this.shared.repository.has(base);
  }

  /** The files that exist and that a function may read for a path. */
  filesNamed(pattern: PathPattern): string[] {
    const { repository } = this.shared;
    const base = pattern.base && repository.route(pattern.base).end;
    return base && pattern.rest === undefined ? [base] : repository.filesFitting({ base, rest: pattern.rest });
  }

  /** Where the expressions of a test file are worked out. */
  testScope(test: TestFile): TestScope {
    return new TestScope(test, this.plainScope(this.module));
  }

  private get guesses(): GuessTree {
    const { root, shared } = this;
    const { TF_WORKSPACE } = root.loader.env;
    const workspaces = root.workspaces.length > 0 ? root.workspaces : TF_WORKSPACE ? [TF_WORKSPACE] : undefined;
    this.guessTree ??= new GuessTree(this.module, {
      files: fileAccessOf(root, this.folder),
      workspace: workspaces ? fromTexts(workspaces) : PLAIN,
      // What a library module's callers pass is theirs to answer for.
      missing: shared.isLibrary(root.directory) ? wildcard(ANY_BELOW) : OUTSIDE,
      calleesOf: (call) => this.tree.calleesOf(call),
      contentsOf: (path) => this.contentsOf(path),
      parseTemplate: (text) => shared.repository.parseTemplate(text),
    });
    return this.guessTree;
  }

  private contentsOf(path: string): Guess {
    if (path.startsWith("~")) return OUTSIDE;
    const contents = this.starts.map((start) => {
      const pattern = pathPattern(path, start);
      if (!pattern || this.isElsewhere(path, pattern)) return OUTSIDE;
      const texts = this.filesNamed(pattern).map((file) => this.shared.repository.textOf(file));
      return union([...texts, pattern.base === undefined ? OUTSIDE : []]);
    });
    return union(contents);
  }

  private plainScope(module: Module): GuessScope {
    return new GuessScope(this.guesses, module, { argument: (variable) => this.variables.valueOf(variable) });
  }

  private addTests(): void {
    for (const test of this.tests) {
      const scope = (): TestScope => this.testScope(test);
      for (const top of this.tops) top.ownScopes.push(() => scope().tested(top.module));
      for (const call of test.runs.flatMap((run) => run.call ?? [])) {
        const chain = via(undefined, this.root.directory, "tests-with", call.range);
        this.follow(call, this.module, scope, chain, (module, inner) => {
          this.tree.add(module, inner).ownScopes.push(() => scope().tested(module));
        });
      }
    }
  }

  /** A computed source may depend on callers that are found later, so those are followed until nothing new turns up. */
  private followCalls(): void {
    const computed: { node: TreeModule; call: ModuleCall }[] = [];
    const entered = new Set<TreeModule>();
    let hasGrown = true;
    const followFrom = (node: TreeModule, call: ModuleCall): void => {
      const chain = via(node.chain, node.module.directory, "calls", call.range);
      this.follow(
        call,
        node.module,
        () => node.scope,
        chain,
        (module, inner) => {
          if (this.tree.addCall(node, call, module, inner)) hasGrown = true;
        },
      );
    };
    while (hasGrown) {
      for (const node of this.tree.modules.values()) {
        if (entered.has(node)) continue;
        entered.add(node);
        this.noteModule(node);
        for (const call of node.module.calls.values()) {
          if (writtenSource(call) === undefined) computed.push({ node, call });
          else followFrom(node, call);
        }
      }
      hasGrown = false;
      for (const { node, call } of computed) followFrom(node, call);
      for (const node of this.tree.modules.values()) node.forgetValues();
    }
  }

  private noteModule({ module, chain }: TreeModule): void {
    const { inputs } = this;
    inputs.module(module.directory, chain);
    // A folder without configuration files may be there only because of a module further down.
    if (module.files.length === 0 && module !== this.module) inputs.files({ base: module.directory }, chain);
    if (module.complete) return;
    const isCut = module.files.some(({ body }) => body.truncated);
    const gaps = this.folder.overlay?.gapsIn(module.directory) ?? [];
    for (const { range } of gaps.filter(isProgramOutput)) this.addFilesForProgram(range);
    const error =
      isCut || gaps.length === 0 ? module.diagnostics.find(({ severity }) => severity === "error") : undefined;
    const cause = error ?? gaps.find((gap) => !isProgramOutput(gap) && !isNotInstalled(gap));
    if (cause) inputs.giveUp("unknown-calls", cause.range, `This may hide a call. ${cause.detail}`);
  }

  /** A program that writes a unit's text is mostly told the unit's folder, and looks for settings above it. */
  private addFilesForProgram(range: Range | undefined): void {
    const { directory } = this.root;
    const top = range ? dirname(range.source.filename) : directory;
    for (const base of [...upwards(dirname(directory))].filter((folder) => isWithin(folder, top))) {
      this.inputs.files({ base, rest: ANY_NAME }, via(undefined, directory, "reads", range));
    }
  }

  /** Hands each module that a call may lead to to `enter`, with the chain from there. */
  private follow(
    call: ModuleCall,
    caller: Module,
    scope: () => GuessScope,
    chain: Chain,
    enter: (module: Module, chain: Chain) => void,
  ): void {
    const { inputs } = this;
    const range = call.source?.expression ?? call.range;
    const written = writtenSource(call);
    const texts = written === undefined ? call.source && textsOf(scope().evaluate(call.source.expression)) : [written];
    if (!texts?.length) inputs.giveUp("unknown-calls", range, "This call has no usable source.");
    for (const text of texts ?? []) {
      const destination = destinationOf(text, call, caller, this.shared.repository);
      if (destination.kind === "unknown") inputs.giveUp("unknown-calls", range, destination.reason);
      if (destination.kind !== "folders") this.tree.calleesOf(call).isOpen = true;
      else {
        if (destination.pattern) inputs.everythingAt(destination.pattern, chain);
        for (const path of destination.paths) this.enterFolder(path, call, caller, chain, enter);
      }
    }
  }

  private enterFolder(
    path: string,
    call: ModuleCall,
    caller: Module,
    outer: Chain,
    enter: (module: Module, chain: Chain) => void,
  ): void {
    const { inputs, root, folder } = this;
    const { end, chain } = inputs.path(path, outer);
    const laid = folder.overlay?.locate(end);
    if (typeof laid === "string" && laid !== end) inputs.module(laid, chain);
    const module = readModule(root.files, end, caller.engine, folder.overlay);
    const isUnread = module instanceof FileProblem;
    if (isUnread || module.files.length === 0) this.absent.push(end);
    if (!isUnread) {
      for (const reading of [module, ...this.otherReading(module)]) enter(reading, chain);
      return;
    }
    // A missing module has no calls to hide. Its path is not in the chain, since a secret may have gone into it.
    inputs.files({ base: end }, chain);
    this.tree.calleesOf(call).isOpen = true;
    if (!module.isMissing && module.code !== "ENOTDIR") inputs.giveUp("unknown-calls", call.range, module.message);
  }

  /** The module as the other engine reads it, if that engine may be the one, and if it could make a difference. */
  private otherReading({ directory, engine }: Module): Module[] {
    const { root, folder } = this;
    const listing = Listing.of(root.files, directory, folder.overlay);
    if (root.engineEvidence.kind !== "default" || engine !== root.engine || listing instanceof FileProblem) return [];
    const other = otherEngine(ENGINES[engine]);
    const usual = new Set(configurationFiles(listing.names, ENGINES[engine]));
    const extra = configurationFiles(listing.names, other).filter((name) => !usual.has(name));
    const bodies = listing.parseAll(extra, other.name, parseFile, []).map(({ body }) => body);
    const hasOnlySettings = bodies.every(
      ({ attributes, blocks }) => attributes.length === 0 && blocks.every(({ type }) => type === "terraform"),
    );
    const module = hasOnlySettings ? undefined : readModule(root.files, directory, other.name, folder.overlay);
    return module === undefined || module instanceof FileProblem ? [] : [module];
  }
}
