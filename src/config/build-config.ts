import { relative } from "node:path";
import { type ModuleSource, maskSource } from "../addresses/module-source.js";
import { type Diagnostic, hasErrors, reportTo, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { ENGINES } from "../engines/engines.js";
import { referencesIn } from "../hcl/references.js";
import type { Attribute } from "../hcl/syntax.js";
import { UNKNOWN, type Value } from "../hcl/values/value.js";
import { sortedBy } from "../util/collections.js";
import { displayPath } from "../util/paths.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import { callTargets } from "./call-target.js";
import { Config, type ConfigFields, type ModuleStatus, type TestConfig } from "./config.js";
import { Decoder } from "./decoder.js";
import { buildModule, type Module } from "./module.js";
import { checkEarlyValues, checkInputs } from "./rules/early-values.js";
import { allowingForNewerRelease } from "./rules/release.js";
import { checkTree } from "./rules/tree.js";
import { EarlyScope } from "./scope/early-scope.js";
import { ScopeTree, withoutRepeats } from "./scope/tree.js";
import type { RootInputs } from "./scope/variables.js";
import type { TestFile } from "./test-files/test-file.js";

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
export interface BuildOptions extends RootInputs {
  readonly tests?: readonly TestFile[];
  /** True if `TF_ENCRYPTION` adds to the `encryption` block, which then need not be whole. */
  readonly externalEncryption?: boolean;
  /** @internal A tree of the same module that needs no inputs. It is copied, and only the inputs are checked. */
  readonly sameTree?: Config | undefined;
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

/** Walks the calls of a root module into a tree. A module that cannot be loaded stays in it, marked by its `status`. */
export function buildConfig(rootModule: Module, walker: ModuleWalker, options: BuildOptions = {}): LoadedConfig {
  const builder = new TreeBuilder(rootModule, walker, options);
  const config = builder.build();
  const found = tidyDiagnostics(builder.diagnostics);
  const diagnostics = found.map((item) => allowingForNewerRelease(item, config, options.engineVersion));
  // What a newer release has and tftree lacks was passed over.
  const isGap = (item: Diagnostic, index: number): boolean =>
    item !== found[index] || item.code === "unevaluated-function" || item.code === "unknown-input";
  const complete = config.complete && !diagnostics.some(isGap);
  return { config, diagnostics, valid: !hasErrors(diagnostics), complete };
}

const MAX_MODULES = 100_000;
const MAX_CALL_DEPTH = 1_000;
/** Every report prints each address, and long names at great depth make those grow much faster than the input. */
const MAX_ADDRESS_MEGABYTES = 100;

/** A loaded module whose calls are still to be followed. Without a scope, their sources must be constants. */
interface PendingModule {
  readonly config: Config;
  readonly scope: EarlyScope | undefined;
  readonly depth: number;
}

/** Where a new node goes. The module of a test run has no parent: it starts a tree of its own. */
interface TreePosition {
  readonly parent: Config | undefined;
  readonly call: ModuleCall;
  readonly address: string;
  readonly key: string;
}

/** One walk of a root's calls. It uses a list, not recursion, so that depth costs no stack. */
class TreeBuilder {
  readonly diagnostics: Diagnostic[];
  private readonly decoder: Decoder;
  private readonly early: ScopeTree;
  private readonly waiting: PendingModule[] = [];
  private needsInputs = false;
  private emptyModule: Module | undefined;

  constructor(
    private readonly rootModule: Module,
    private readonly walker: ModuleWalker,
    private readonly options: BuildOptions,
  ) {
    this.diagnostics = [...(options.diagnostics ?? [])];
    this.decoder = new Decoder(ENGINES[rootModule.engine], withoutRepeats(reportTo(this.diagnostics)));
    const noting = <T>(input: T): T => {
      this.needsInputs = true;
      return input;
    };
    const inputs = {
      ...options,
      get variables() {
        return noting(options.variables);
      },
      workspace: () => noting(options.workspace?.() ?? "default"),
    };
    this.early = new ScopeTree(rootModule, inputs, this.decoder.report);
  }

  build(): Config {
    const scope = new EarlyScope(this.early, this.rootModule, "root", this.decoder);
    checkInputs(scope);
    if (this.options.sameTree) return this.options.sameTree.withInputs(this.options);
    this.needsInputs = false;
    const root = this.walk(scope);
    root.needsInputs = this.needsInputs;
    checkTree(root, this.options, this.decoder, this.diagnostics);
    return root;
  }

  private walk(scope: EarlyScope): Config {
    const root = this.newRoot();
    this.enter({ config: root, scope, depth: 0 });
    for (const file of this.options.tests ?? []) (root.tests as TestConfig[]).push(this.loadTest(file, root, scope));

    let size = 0;
    let addressLength = 0;
    for (let visit = this.waiting.pop(); visit; visit = this.waiting.pop()) {
      const { config: parent, scope, depth } = visit;
      for (const call of callsOf(parent)) {
        const place = placeBelow(parent, call);
        addressLength += place.address.length;
        if (++size > MAX_MODULES || depth >= MAX_CALL_DEPTH || addressLength > MAX_ADDRESS_MEGABYTES * 1e6)
          return this.giveUp(call);
        const config = this.load(parent, scope, place);
        (parent.children as Map<string, Config>).set(call.name, config);
        this.enter({
          config,
          scope: scope?.below(call, config.module),
          depth: depth + 1,
        });
      }
    }
    return root;
  }

  private enter(visit: PendingModule): void {
    if (visit.scope) checkEarlyValues(visit.scope);
    this.waiting.push(visit);
  }

  /** What is wrong with a source names that source, which must not happen if a secret has gone into it. */
  private load(caller: Config, scope: EarlyScope | undefined, place: TreePosition): Config {
    const { source, version } = place.call;
    const given = source ? [source, ...(version ? [version] : [])] : [];
    const values = new Map(given.map((argument) => [argument, this.earlyValue(argument, scope)]));
    const known = this.diagnostics.length;
    const config = this.loadTarget(caller, place, (argument) => [values.get(argument) ?? UNKNOWN]);
    const isSecret = ([{ expression }, value]: [Attribute, Value]): boolean =>
      expression.kind !== "string" && value.kind === "string" && scope?.discretion.filter()?.(value.value) === false;
    if (this.diagnostics.length > known && [...values].some(isSecret)) {
      const detail =
        "The source or version is not shown, since it may hold text from a tfvars file or the environment.";
      for (const item of this.diagnostics.splice(known)) this.diagnostics.push({ ...item, detail });
    }
    return config;
  }

  private loadTarget(caller: Config, place: TreePosition, valuesOf: (argument: Attribute) => Value[]): Config {
    const { parent, call, address, key } = place;
    const [target] = callTargets(call, valuesOf, this.decoder);
    if (!target) return this.unloaded(place, "unresolved");
    const { source, sourceText, versionConstraints } = target;
    if (!parent && source.kind === "remote" && !this.decoder.engine.freeTestSources) {
      this.decoder.report(
        "invalid-module-source",
        call.source?.expression,
        "A test run can load only a local or a registry module.",
      );
      return this.unloaded({ ...place, ...target }, "unresolved");
    }
    const answer = this.walker({ parent: caller, call, address, key, source, versionConstraints });
    if (!("module" in answer)) {
      for (const item of answer.diagnostics ?? []) this.diagnostics.push(item);
      return this.unloaded({ ...place, ...target }, answer.status);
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
      sourceText,
      versionConstraints,
      version,
      inputs: parent ? undefined : { ...this.options, variables: undefined, unknownInputs: true },
    });
    const cycle = findCycle(config, this.rootModule.directory);
    if (!cycle) return config;
    this.decoder.report(
      "module-cycle",
      call.source?.expression,
      `These modules call each other without end: ${cycle}.`,
    );
    return this.unloaded({ ...place, ...target }, "cycle");
  }

  private earlyValue(argument: Attribute, scope: EarlyScope | undefined): Value {
    return scope ? scope.required(argument) : this.decoder.constant(argument.expression);
  }

  private loadTest(file: TestFile, root: Config, rootScope: EarlyScope): TestConfig {
    // The engines drop only this one of the extensions that a test file can have.
    const path = relative(this.rootModule.directory, file.source.filename).replace(/\.tftest\.hcl$/, "");
    const address = `test.${path.replace(/[\\/]/g, ".")}`;
    const runs = new Map<string, Config>();
    for (const { name, call, variables } of file.runs) {
      if (!call) continue;
      const config = this.load(root, undefined, {
        parent: undefined,
        call,
        address: `${address}.run.${name}`,
        key: `${address}.${name}`,
      });
      const scope = this.decoder.engine.freeTestSources ? rootScope.ofTestRun(variables, config.module) : undefined;
      runs.set(name, config);
      this.enter({ config, scope, depth: 0 });
    }
    return { address, file, runs };
  }

  /** Keeps only the root's own calls: any more of such a tree would be too large to print. */
  private giveUp(at: ModuleCall): Config {
    const detail = `tftree loads up to ${MAX_MODULES} modules in one tree, up to ${MAX_CALL_DEPTH} levels deep, with up to ${MAX_ADDRESS_MEGABYTES} MB of addresses. Every call counts, also repeated calls of one folder.`;
    this.decoder.report("tree-too-large", at.range, detail);
    const root = this.newRoot();
    for (const call of callsOf(root))
      (root.children as Map<string, Config>).set(call.name, this.unloaded(placeBelow(root, call), "too-large"));
    return root;
  }

  private newRoot(): Config {
    return new Config({ module: this.rootModule, status: "loaded", address: "", key: "", inputs: this.options });
  }

  private unloaded(fields: Omit<ConfigFields, "module" | "status">, status: ModuleStatus): Config {
    this.emptyModule ??= buildModule([], { engine: this.rootModule.engine });
    return new Config({ ...fields, module: this.emptyModule, status });
  }
}

function callsOf({ module }: Config): ModuleCall[] {
  return sortedBy(module.calls.values(), ({ name }) => name);
}

function placeBelow(parent: Config, call: ModuleCall): TreePosition {
  const { name } = call;
  if (parent.address === "") return { parent, call, address: `module.${name}`, key: name };
  return { parent, call, address: `${parent.address}.module.${name}`, key: `${parent.key}.${name}` };
}

/** A computed source can end a recursion, so such a loop counts as a cycle only after this many turns. */
const MAX_COMPUTED_TURNS = 100;

/** Each call of a remote module has its own copy, so those are compared by address. */
function isSameModule(a: Config, b: Config): boolean {
  if (a.module === b.module || (a.module.directory !== "" && a.module.directory === b.module.directory)) return true;
  return (
    a.source !== undefined &&
    a.source.kind !== "local" &&
    a.source.normalized === b.source?.normalized &&
    a.version === b.version
  );
}

/** If a new node repeats one of its ancestors, describes the loop. */
function findCycle(node: Config, rootDirectory: string): string | undefined {
  if (node.module.calls.size === 0) return undefined;
  const repeats: Config[] = [];
  for (let above = node.parent; above; above = above.parent) if (isSameModule(node, above)) repeats.push(above);
  const [start] = repeats;
  if (!start) return undefined;

  const loop: Config[] = [];
  for (let member = node; member !== start; member = member.parent as Config) loop.unshift(member);
  const computed = loop.some(({ call }) => call?.source && referencesIn(call.source.expression).length > 0);
  if (computed && repeats.length < MAX_COMPUTED_TURNS) return undefined;
  const label = ({ source, module }: Config): string =>
    source && source.kind !== "local" ? maskSource(source.normalized) : displayPath(module.directory, rootDirectory);
  return [label(start), ...loop.map((member) => `${label(member)} (module.${member.call?.name})`)].join(" -> ");
}
