import type { ModuleSource } from "../addresses/module-source.js";
import { parseModulePath } from "../addresses/target.js";
import type { Range } from "../diagnostics/source.js";
import type { EngineName } from "../engines/engines.js";
import type { Scope } from "../hcl/evaluation/scope.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import { buildModule, type Module } from "./module.js";
import { scopeOf } from "./scope/plan/plan-scope.js";
import type { RootInputs } from "./scope/variables.js";
import type { TestFile } from "./test-files/test-file.js";

/**
 * Whether a node's module is there, and if not, why:
 * - `not-installed`: a remote module that has not been downloaded
 * - `stale`: what was downloaded no longer fits the call
 * - `unresolved`: the call's source or version is invalid or cannot be worked out
 * - `unreadable`: its folder cannot be read
 * - `cycle`: it would contain itself
 * - `too-large`: the tree is past a limit
 */
export type ModuleStatus = "loaded" | "not-installed" | "stale" | "unresolved" | "unreadable" | "cycle" | "too-large";

/** A test file of a root, and the modules that its runs load. */
export interface TestConfig {
  /** As the engine draws it: `test.tests.main` for `tests/main.tftest.hcl`. */
  readonly address: string;
  readonly file: TestFile;
  /** By run name. Each is the root of a tree of its own. */
  readonly runs: ReadonlyMap<string, Config>;
}

/** @internal */
export interface ConfigFields {
  readonly module: Module;
  readonly status: ModuleStatus;
  readonly address: string;
  readonly key: string;
  readonly parent?: Config | undefined;
  readonly call?: ModuleCall | undefined;
  readonly source?: ModuleSource | undefined;
  readonly sourceText?: string | undefined;
  readonly versionConstraints?: Constraints | undefined;
  readonly version?: string | undefined;
  /** For a node with no parent. */
  readonly inputs?: RootInputs | undefined;
}

/** One module at one place in a tree of calls. Iterating gives it and all below it, parents first, in name order. */
export class Config {
  /** Empty unless `status` is "loaded". */
  readonly module: Module;
  readonly status: ModuleStatus;
  /** `module.net.module.subnets`, or "" for the root. */
  readonly address: string;
  /** The node's key in `modules.json`: `net.subnets` */
  readonly key: string;
  readonly parent: Config | undefined;
  readonly root: Config;
  /** The block that calls this module. */
  readonly call: ModuleCall | undefined;
  readonly source: ModuleSource | undefined;
  /** The value of the call's `source`, before it is normalised. */
  readonly sourceText: string | undefined;
  /** The call's `version` argument. */
  readonly versionConstraints: Constraints | undefined;
  /** The installed version of a registry module. */
  readonly version: string | undefined;
  /** The release of the engine that the tree is read for, if one is named. */
  readonly engineVersion: string | undefined;
  /** @internal The variable values, files and workspace of the root. */
  readonly inputs: RootInputs;
  /** @internal For a root: whether loading it needed a variable or the workspace, so that other inputs may give another tree. */
  needsInputs = false;
  /** By call name. */
  readonly children: ReadonlyMap<string, Config> = new Map();
  /** Only a root has tests. */
  readonly tests: readonly TestConfig[] = [];

  /** @internal */
  constructor(fields: ConfigFields) {
    this.module = fields.module;
    this.status = fields.status;
    this.address = fields.address;
    this.key = fields.key;
    this.parent = fields.parent;
    this.root = fields.parent?.root ?? this;
    this.call = fields.call;
    this.source = fields.source;
    this.sourceText = fields.sourceText;
    this.versionConstraints = fields.versionConstraints;
    this.version = fields.version;
    this.inputs = fields.parent?.inputs ?? fields.inputs ?? {};
    this.engineVersion = this.inputs.engineVersion;
  }

  /** A root with nothing in it. */
  static empty(engine: EngineName = "terraform"): Config {
    return new Config({ module: buildModule([], { engine }), status: "loaded", address: "", key: "" });
  }

  /** @internal The same tree with other inputs. It shares the trees of the tests, which get none. */
  withInputs(inputs: RootInputs): Config {
    const root = Object.assign(new Config({ ...this, inputs }), { tests: this.tests });
    const waiting: [Config, Config][] = [[this, root]];
    for (const [original, parent] of waiting) {
      for (const [name, child] of original.children) {
        const copy = new Config({ ...child, parent });
        (parent.children as Map<string, Config>).set(name, copy);
        waiting.push([child, copy]);
      }
    }
    return root;
  }

  /** The call names from the root down to this module. */
  get path(): string[] {
    const names: string[] = [];
    for (let node: Config = this; node.parent && node.call; node = node.parent) names.push(node.call.name);
    return names.reverse();
  }

  /**
   * What names mean in this module, for `evaluate`. Where a call above it has `count` or `for_each`, a value that
   * depends on the instance is unknown: `instancesOf` gives each instance its own scope.
   */
  get scope(): Scope {
    return scopeOf(this);
  }

  /** Where this module is called. */
  get callRange(): Range | undefined {
    return this.call?.range;
  }

  /** Whether this module and all below it, tests included, were read in full. */
  get complete(): boolean {
    return this.withTests().every(
      ({ status, module, tests }) =>
        status === "loaded" && module.complete && tests.every(({ file }) => !file.body.truncated),
    );
  }

  /** Finds a module below this one by call names, or by an address such as `module.net["a"].module.subnets[0]`. */
  descendant(path: string | readonly string[]): Config | undefined {
    const names = typeof path === "string" ? parseModulePath(path) : path;
    return names?.reduce<Config | undefined>((node, name) => node?.children.get(name), this);
  }

  [Symbol.iterator](): IterableIterator<Config> {
    return flatten([this]).values();
  }

  /** This tree, and then the trees that its test runs load. */
  withTests(): Config[] {
    return flatten([this, ...this.tests.flatMap((test) => [...test.runs.values()])]);
  }
}

/** What a function that looks at one tree takes: a loaded root, or any node of its tree. */
export type ConfigOrRoot = Config | { readonly config: Config };

export function configOf(tree: ConfigOrRoot): Config {
  if (tree instanceof Config) return tree;
  if (tree.config instanceof Config) return tree.config;
  throw new TypeError("Pass what loadConfig gives, or its config.");
}

function flatten(roots: readonly Config[]): Config[] {
  const nodes: Config[] = [];
  const waiting = roots.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node);
    if (node.children.size > 0) for (const child of [...node.children.values()].reverse()) waiting.push(child);
  }
  return nodes;
}
