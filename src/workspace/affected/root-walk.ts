import { resolve } from "node:path";
import { parseModuleSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Module } from "../../config/module.js";
import { MAX_CALL_DEPTH } from "../../config/tree-builder.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { FileProblem } from "../../load/files.js";
import type { Loader } from "../../load/loader.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";
import { anything, isPartial, textsOf } from "../guesses/guess.js";
import { rootInputs } from "../guesses/root-inputs.js";
import { type Inputs, ModuleScope, RootScope } from "../guesses/scope.js";
import { sourcePath } from "../outline.js";
import { readsAt, sitesIn } from "./file-reads.js";
import { type AffectedRoot, type Chain, Impact, type Surroundings, via } from "./impact.js";
import { whole } from "./path-pattern.js";
import { ReadWalk } from "./read-walk.js";

/** Past this many calls of one module in one tree, a last visit with unknown variables stands for all the rest. */
const MOST_VISITS = 500;
/** The start of a source that is enough to show that it is not on this machine. */
const REMOTE_START = /^(?![./\\]|(?:\w+::)?file:|\w+::\/)(?:[\w-]+[./@]|(?:\w+::)?\w+(?::\/\/|@))/i;

/** Follows all that one root's plan depends on, without installing or reading any remote module. */
export class RootWalk {
  private readonly impact: Impact;
  private readonly reads: ReadWalk;
  private readonly visits = new Map<Module, number>();
  private readonly open = new Set<Module>();

  constructor(
    private readonly loader: Loader,
    private readonly around: Surroundings,
    private readonly directory: string,
  ) {
    this.impact = new Impact(around, directory);
    this.reads = new ReadWalk(around, this.impact);
  }

  run(): AffectedRoot | undefined {
    const { loader, directory, impact } = this;
    const module = loader.loadModule(directory);
    const root = new RootScope(loader, module);
    impact.path(directory, via(undefined, directory, "contains"));
    for (const option of loader.options.variables ?? []) {
      if ("file" in option) impact.path(resolve(option.file), via(undefined, directory, "takes-variables-from"));
    }
    const inputs = rootInputs(loader, directory, () => this.around.keptIn(directory).files);
    const scope = new ModuleScope(root, module, inputs);
    this.visitScope(scope, undefined);
    if (loader.options.tests !== false) this.visitTests(scope);
    return impact.result();
  }

  private visitTests(scope: ModuleScope): void {
    const { loader, directory } = this;
    const chain = via(undefined, directory, "contains");
    const unreadable: Diagnostic[] = [];
    for (const { source, body, runs } of loader.readTests(directory, scope.module.engine, unreadable)) {
      this.impact.path(source.filename, chain);
      if (body.truncated)
        this.impact.unknown("unknown-calls", { source, start: 0, end: 0 }, "This test file has a syntax error.");
      for (const { call } of runs) if (call) this.follow(call, scope, undefined, "tests-with");
    }
    for (const { range, detail } of unreadable) this.impact.unknown("unknown-calls", range, detail);
    // The folder may be a module of its own, or lie outside the root, and a test file in it may be gone.
    const base = resolve(directory, loader.options.testDirectory ?? "tests");
    this.impact.pattern({ base, rest: /^[^/]*\.(?:tf|tofu)test\.(?:hcl|json)$/, isDeep: false }, chain);
  }

  private visit(root: RootScope, module: Module, inputs: Inputs, chain: Chain): void {
    const visits = this.visits.get(module) ?? 0;
    if (visits === Infinity) return;
    const isLast = visits >= MOST_VISITS || this.open.has(module);
    this.visits.set(module, isLast ? Infinity : visits + 1);
    const scope = new ModuleScope(root, module, isLast ? anything : inputs);
    this.visitScope(scope, chain);
    if (!scope.usedInputs) this.visits.set(module, Infinity);
  }

  private visitScope(scope: ModuleScope, chain: Chain): void {
    const { module } = scope;
    this.open.add(module);
    this.impact.module(module.directory, chain);
    // A folder without configuration files may be there only because of a module further down.
    if (module.files.length === 0)
      this.impact.pattern(whole(module.directory), via(chain, module.directory, "contains"));
    if (!module.complete) {
      const cause = module.diagnostics.find(({ severity }) => severity === "error");
      this.impact.unknown(
        "unknown-calls",
        cause?.range,
        `${displayPath(module.directory)} cannot be read in full, which may hide a call.`,
      );
    }
    for (const site of sitesIn(module))
      for (const read of readsAt(site, scope.context)) this.reads.follow(read, scope, chain);
    for (const call of module.calls.values()) this.follow(call, scope, chain, "calls");
    this.open.delete(module);
  }

  private follow(call: ModuleCall, scope: ModuleScope, outer: Chain, relation: "calls" | "tests-with"): void {
    const { directory, engine } = scope.module;
    const range = call.source?.expression ?? call.range;
    const texts = call.source ? textsOf(scope.context.guess(call.source.expression)) : [];
    if (texts.length === 0) this.impact.unknown("unknown-calls", range, "This call has no usable source.");
    for (const text of texts) {
      if (REMOTE_START.test(text) && isPartial(text)) continue;
      const source = isPartial(text) ? undefined : parseModuleSource(text, engine);
      if (!source) {
        this.impact.unknown(
          "unknown-calls",
          range,
          "This source needs a value that no default, tfvars file or --var gives.",
        );
      } else if (source instanceof Problem) {
        this.impact.unknown("unknown-calls", range, "This is not a module source.");
      } else {
        const path = sourcePath(source, directory);
        if (path === undefined) continue;
        const { end, chain } = this.impact.path(path, via(outer, directory, relation, call.range));
        const inputs = relation === "calls" ? scope.inputsOf(call) : anything;
        this.enter(end, scope.root, inputs, chain, source.kind === "local" ? range : undefined);
      }
    }
  }

  /** `blamed` is given where the folder has to exist. An absolute source may be an archive, or be for another machine. */
  private enter(folder: string, root: RootScope, inputs: Inputs, chain: Chain, blamed: Range | undefined): void {
    const { loader } = this;
    const { engine } = root.module;
    const module = loader.readModule(folder, engine);
    const entries = loader.files.list(folder);
    if (module instanceof FileProblem || entries instanceof FileProblem || entries.length === 0) {
      this.impact.module(folder, chain);
      const fault =
        module instanceof FileProblem
          ? module.message
          : `${displayPath(folder)} is empty, like a submodule that is not checked out.`;
      if (blamed) this.impact.unknown("unknown-calls", blamed, fault);
    } else if (this.open.size >= MAX_CALL_DEPTH) {
      this.impact.unknown("unknown-calls", blamed, `tftree follows up to ${MAX_CALL_DEPTH} levels of calls.`);
    } else {
      this.visit(root, module, inputs, chain);
      // With no sign of an engine in the root, OpenTofu may still be the one that plans it.
      const mayDiffer = !loader.options.engine && engine === "terraform" && loader.engineOf(folder) === "opentofu";
      const other = mayDiffer ? loader.readModule(folder, "opentofu") : undefined;
      if (other && !(other instanceof FileProblem)) this.visit(root, other, inputs, chain);
    }
  }
}
