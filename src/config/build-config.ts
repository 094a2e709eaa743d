import { relative } from "node:path";
import type { ModuleSource } from "../addresses/module-source.js";
import { type Diagnostic, hasErrors, type Report, reportTo, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { sortedBy } from "../diagnostics/order.js";
import type { Range } from "../diagnostics/source.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import { checkCallArguments } from "./call-arguments.js";
import { resolveCall } from "./call-target.js";
import { Config, type ConfigFields, type ModuleStatus, type TestConfig } from "./config.js";
import { findCycle } from "./cycles.js";
import { Decoder } from "./decoder.js";
import { checkEarlyValues, checkInputs } from "./early/rules.js";
import { EarlyScope } from "./early/scope.js";
import { type EarlyInputs, EarlyTree } from "./early/tree.js";
import { ENGINES } from "./engines.js";
import { buildModule, type Module } from "./module.js";
import { checkChildModule, checkEngineVersion, checkRootModule } from "./position-rules.js";
import type { TestFile } from "./test-files/test-file.js";
import { checkChildProviderBlocks, checkPassedNames, checkPassedProviders, forbidsProviderBlocks } from "./wiring.js";

export const MAX_MODULES = 100_000;
export const MAX_CALL_DEPTH = 1_000;

/** A call for which `buildConfig` needs a module. */
export interface ModuleRequest {
  /** The caller. For the module of a test run, it is the root under test. */
  readonly parent: Config;
  readonly call: ModuleCall;
  /** The `address` and `key` that the new node will have. */
  readonly address: string;
  readonly key: string;
  readonly source: ModuleSource;
  readonly versionConstraints: Constraints | undefined;
}

/** A walker's answer: the module, or the reason why there is none. */
export type ModuleAnswer =
  | { readonly module: Module; readonly version?: string | undefined }
  | { readonly status: Exclude<ModuleStatus, "loaded">; readonly diagnostics?: readonly Diagnostic[] };

/** Finds the module that a call names. */
export type ModuleWalker = (request: ModuleRequest) => ModuleAnswer;

/** What `buildConfig` can be told besides the modules. */
export interface BuildOptions extends EarlyInputs {
  /** If given, each `required_version` is tested against it. */
  readonly engineVersion?: string | undefined;
  readonly tests?: readonly TestFile[];
  /** Problems that were found while gathering these options. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** A tree, as complete as its input allows, and all that is wrong with it. */
export interface LoadedConfig {
  readonly config: Config;
  readonly diagnostics: readonly Diagnostic[];
  /** No diagnostic is an error. */
  readonly valid: boolean;
  /** Every module was read in full, and every value that loading needs was worked out. */
  readonly complete: boolean;
}

/** A loaded module whose calls are still to be followed. */
interface Visit {
  readonly config: Config;
  readonly scope: EarlyScope;
  readonly depth: number;
  readonly providerBlocksForbiddenBy: Range | undefined;
}

/** Walks the calls of a root module into a tree. A module that cannot be loaded stays in it, marked by its `status`. */
export function buildConfig(rootModule: Module, walker: ModuleWalker, options: BuildOptions = {}): LoadedConfig {
  const builder = new TreeBuilder(rootModule, walker, options);
  const config = builder.build();
  const diagnostics = tidyDiagnostics(builder.diagnostics);
  const complete = config.complete && !diagnostics.some(({ code }) => code === "unevaluated-function");
  return { config, diagnostics, valid: !hasErrors(diagnostics), complete };
}

class TreeBuilder {
  readonly diagnostics: Diagnostic[];
  private readonly report: Report;
  private readonly decoder: Decoder;
  private readonly early: EarlyTree;
  private readonly waiting: Visit[] = [];
  // A folder or a call can occur in the tree many times, but is checked once.
  private readonly seenModules = new Set<Module>();
  private readonly seenChildren = new Set<Module>();
  private readonly seenCalls = new Map<ModuleCall, Module>();
  private emptyModule: Module | undefined;
  private size = 0;

  constructor(
    private readonly rootModule: Module,
    private readonly walker: ModuleWalker,
    private readonly options: BuildOptions,
  ) {
    this.diagnostics = [...(options.diagnostics ?? [])];
    this.report = withoutRepeats(reportTo(this.diagnostics));
    this.decoder = new Decoder(ENGINES[rootModule.engine], this.report);
    this.early = new EarlyTree(rootModule, options, this.decoder);
  }

  build(): Config {
    const root = this.newRoot();
    const scope = new EarlyScope(this.early, this.rootModule, "root");
    checkInputs(scope);
    checkRootModule(this.rootModule, this.report);
    this.enter({ config: root, scope, depth: 0, providerBlocksForbiddenBy: undefined });
    for (const file of this.options.tests ?? []) (root.tests as TestConfig[]).push(this.loadTest(file, root, scope));

    for (let visit = this.waiting.pop(); visit; visit = this.waiting.pop()) {
      for (const call of sortedBy(visit.config.module.calls.values(), ({ name }) => name)) {
        if (++this.size > MAX_MODULES || visit.depth >= MAX_CALL_DEPTH) return this.giveUp(call);
        (visit.config.children as Map<string, Config>).set(call.name, this.loadChild(visit, call));
      }
    }
    return root;
  }

  private newRoot(): Config {
    return new Config({ module: this.rootModule, status: "loaded", address: "", key: "" });
  }

  /** Keeps only the root's own calls: any more of such a tree would be too large to print. */
  private giveUp(at: ModuleCall): Config {
    const detail = `tftree loads up to ${MAX_MODULES} modules in one tree, and up to ${MAX_CALL_DEPTH} levels of calls. Every call counts, also repeated calls of one folder.`;
    this.report("tree-too-large", at.range, detail);
    const parent = this.newRoot();
    for (const call of sortedBy(this.rootModule.calls.values(), ({ name }) => name)) {
      const child = this.unloaded({ parent, call, ...placeBelow(parent, call) }, "too-large");
      (parent.children as Map<string, Config>).set(call.name, child);
    }
    return parent;
  }

  private unloaded(fields: Omit<ConfigFields, "module" | "status">, status: ModuleStatus): Config {
    this.emptyModule ??= buildModule([], { engine: this.rootModule.engine });
    return new Config({ ...fields, module: this.emptyModule, status });
  }

  private enter(visit: Visit): void {
    const { module } = visit.config;
    if (!this.seenModules.has(module)) {
      this.seenModules.add(module);
      for (const item of module.diagnostics) this.diagnostics.push(item);
      checkPassedNames(module, this.report);
      if (this.options.engineVersion) checkEngineVersion(module, this.options.engineVersion, this.report);
    }
    checkEarlyValues(visit.scope);
    this.waiting.push(visit);
  }

  /** Asks the walker. `parent` is undefined for the module of a test run, which starts a tree of its own. */
  private load(
    caller: Config,
    scope: EarlyScope,
    call: ModuleCall,
    address: string,
    key: string,
    parent: Config | undefined,
  ): Config {
    const target = resolveCall(call, scope, this.decoder);
    if (!target) return this.unloaded({ parent, call, address, key }, "unresolved");
    const { source, versionConstraints } = target;
    const answer = this.walker({ parent: caller, call, address, key, source, versionConstraints });
    if (!("module" in answer)) {
      for (const item of answer.diagnostics ?? []) this.diagnostics.push(item);
      return this.unloaded({ parent, call, address, key, source, versionConstraints }, answer.status);
    }
    const { module, version } = answer;
    const config = new Config({
      module,
      status: "loaded",
      address,
      key,
      parent,
      call,
      source,
      versionConstraints,
      version,
    });
    const cycle = findCycle(config, this.rootModule.directory);
    if (!cycle) return config;
    this.report("module-cycle", call.source?.expression, `These modules call each other without end: ${cycle}.`);
    return this.unloaded({ parent, call, address, key, source, versionConstraints }, "cycle");
  }

  private loadChild({ config: parent, scope, depth, providerBlocksForbiddenBy }: Visit, call: ModuleCall): Config {
    const { address, key } = placeBelow(parent, call);
    const config = this.load(parent, scope, call, address, key, parent);
    if (config.status !== "loaded") return config;
    const { module } = config;
    if (this.seenCalls.get(call) !== module) {
      this.seenCalls.set(call, module);
      if (module.complete && parent.module.complete) checkPassedProviders(parent.module, call, module, this.report);
      if (this.decoder.engine.checksCallArguments) checkCallArguments(call, module, this.report);
    }
    if (!this.seenChildren.has(module)) {
      this.seenChildren.add(module);
      checkChildModule(module, this.report);
    }
    const forbiddenBy = forbidsProviderBlocks(call) ?? providerBlocksForbiddenBy;
    checkChildProviderBlocks(module, forbiddenBy, this.report);
    const childScope = new EarlyScope(this.early, module, { call, scope });
    this.enter({ config, scope: childScope, depth: depth + 1, providerBlocksForbiddenBy: forbiddenBy });
    return config;
  }

  private loadTest(file: TestFile, root: Config, rootScope: EarlyScope): TestConfig {
    const path = relative(this.rootModule.directory, file.source.filename);
    const address = `test.${path.replace(/\.(?:tf|tofu)test\.(?:hcl|json)$/, "").replace(/[\\/]/g, ".")}`;
    const runs = new Map<string, Config>();
    for (const item of file.diagnostics) this.diagnostics.push(item);
    for (const { name, call } of file.runs) {
      if (!call) continue;
      const config = this.load(root, rootScope, call, `${address}.run.${name}`, `${address}.${name}`, undefined);
      runs.set(name, config);
      this.enter({
        config,
        scope: new EarlyScope(this.early, config.module, "test-run"),
        depth: 0,
        providerBlocksForbiddenBy: undefined,
      });
    }
    return { address, file, runs };
  }
}

function placeBelow(parent: Config, { name }: ModuleCall): { address: string; key: string } {
  return parent.address === ""
    ? { address: `module.${name}`, key: name }
    : { address: `${parent.address}.module.${name}`, key: `${parent.key}.${name}` };
}

/** A module that is called many times would otherwise repeat each of its problems as often. */
function withoutRepeats(report: Report): Report {
  const seen = new Set<string>();
  return (code, range, detail, related) => {
    const identity = `${range?.source.filename}:${range?.start}:${code}:${detail}`;
    if (!seen.has(identity)) report(code, range, detail, related);
    seen.add(identity);
  };
}
