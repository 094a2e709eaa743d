import { resolve } from "node:path";
import { parseModuleSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Module } from "../../config/module.js";
import { MAX_CALL_DEPTH } from "../../config/tree-builder.js";
import { type Diagnostic, diagnostic, ignoreProblems } from "../../diagnostics/diagnostic.js";
import { Problem } from "../../diagnostics/problem.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { parseTemplate } from "../../hcl/parse.js";
import { FileProblem } from "../../load/files.js";
import type { Loader } from "../../load/loader.js";
import { displayPath, isWithin } from "../../load/paths.js";
import { Context } from "../guesses/expression.js";
import { ANY_NAME, ANY_TEXT, anything, isPartial, select, textsOf } from "../guesses/guess.js";
import { rootInputs } from "../guesses/root-inputs.js";
import { type Inputs, ModuleScope, RootScope } from "../guesses/scope.js";
import { sourcePath } from "../outline.js";
import { MAY_READ, type Read, readsAt, readsIn, sitesIn } from "./file-reads.js";
import { type AffectedRoot, type Chain, Impact, type Surroundings, via } from "./impact.js";
import { pathPattern } from "./path-pattern.js";

/** Past this many calls of one module in one tree, a last visit with unknown variables stands for all the rest. */
const MOST_VISITS = 500;
const MOST_TEMPLATES = 10_000;
/** The start of a source that is enough to show that it is not on this machine. */
const REMOTE_START = /^(?![./\\]|(?:\w+::)?file:|\w+::\/)(?:[\w-]+[./@]|(?:\w+::)?\w+(?::\/\/|@))/i;

/** Follows all that one root's plan depends on, without installing or reading any remote module. */
export class RootWalk {
  private readonly impact: Impact;
  private readonly visits = new Map<Module, number>();
  private readonly open = new Set<Module | string>();
  private templates = 0;

  constructor(
    private readonly loader: Loader,
    private readonly around: Surroundings,
    private readonly directory: string,
  ) {
    this.impact = new Impact(around);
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
    return impact.result(directory);
  }

  private visitTests(scope: ModuleScope): void {
    const { loader, directory } = this;
    const chain = via(undefined, directory, "contains");
    const unreadable: Diagnostic[] = [];
    for (const { source, body, runs } of loader.readTests(directory, scope.module.engine, unreadable)) {
      this.impact.path(source.filename, chain);
      if (body.truncated) this.unknownCalls({ source, start: 0, end: 0 }, "This test file has a syntax error.");
      for (const { call } of runs) if (call) this.follow(call, scope, undefined, "tests-with");
    }
    for (const { range, detail } of unreadable) this.unknownCalls(range, detail);
    // The folder may be a module of its own, or lie outside the root, and a test file in it may be gone.
    const base = resolve(directory, loader.options.testDirectory ?? "tests");
    this.impact.pattern({ base, rest: /^[^/]*\.(?:tf|tofu)test\.(?:hcl|json)$/ }, chain);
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
    const { memo } = this.loader;
    this.open.add(module);
    this.impact.module(module.directory, chain);
    if (!module.complete) {
      const cause = module.diagnostics.find(({ severity }) => severity === "error");
      this.unknownCalls(
        cause?.range,
        `${displayPath(module.directory)} cannot be read in full, which may hide a call.`,
      );
    }
    const sites = memo.get(`sites:${module.engine}:${module.directory}`, () => {
      const current = this.loader.readModule(module.directory, module.engine);
      return current instanceof FileProblem ? [] : sitesIn(current);
    });
    for (const site of sites) for (const read of readsAt(site, scope.context)) this.read(read, scope, chain);
    for (const call of module.calls.values()) this.follow(call, scope, chain, "calls");
    this.open.delete(module);
  }

  private follow(call: ModuleCall, scope: ModuleScope, outer: Chain, relation: "calls" | "tests-with"): void {
    const { directory, engine } = scope.module;
    const range = call.source?.expression ?? call.range;
    const texts = call.source ? textsOf(scope.context.guess(call.source.expression)) : [];
    if (texts.length === 0) this.unknownCalls(range, "This call has no usable source.");
    for (const text of texts) {
      if (REMOTE_START.test(text) && isPartial(text)) continue;
      const source = isPartial(text) ? undefined : parseModuleSource(text, engine);
      if (!source) {
        this.unknownCalls(range, "This source needs a value that no default, tfvars file or --var gives.");
      } else if (source instanceof Problem) {
        this.unknownCalls(range, "This is not a module source.");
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
      if (blamed) this.unknownCalls(blamed, fault);
    } else if (this.open.size >= MAX_CALL_DEPTH) {
      this.unknownCalls(blamed, `tftree follows up to ${MAX_CALL_DEPTH} levels of calls.`);
    } else {
      this.visit(root, module, inputs, chain);
      // With no sign of an engine in the root, OpenTofu may still be the one that plans it.
      const mayDiffer = !loader.options.engine && engine === "terraform" && loader.engineOf(folder) === "opentofu";
      const other = mayDiffer ? loader.readModule(folder, "opentofu") : undefined;
      if (other && !(other instanceof FileProblem)) this.visit(root, other, inputs, chain);
    }
  }

  private read(read: Read, scope: ModuleScope, outer: Chain): void {
    const { directory } = scope.module;
    const chain = via(outer, directory, "reads", read.range);
    for (const text of read.texts) {
      if (read.kind === "template" && read.inline) {
        const known = text.replaceAll(ANY_TEXT, "").replaceAll(ANY_NAME, "");
        this.readTemplate(new Source(read.range.source.filename, known), read, scope, outer);
        continue;
      }
      const pattern = pathPattern(text, this.directory);
      const base = pattern?.base;
      if (read.kind === "argument") {
        // A module's own folder, or one above it, is where a command runs rather than what it reads.
        const isBroad = base === undefined || isWithin(directory, base) || isWithin(this.directory, base);
        if (pattern && !isBroad) this.impact.pattern(pattern, chain);
      } else if (!pattern || (read.kind === "template" && base === undefined)) {
        this.unknownPath(
          read.range,
          "This path starts with a value that is not known, rather than with a constant or path.module.",
        );
      } else if (text !== "") {
        // Only `fileset` reads below a folder, and its pattern is part of the text.
        const isFolder = !pattern.rest && base !== undefined && this.loader.files.kind(base) === "directory";
        const files = isFolder ? [] : this.impact.pattern(pattern, chain, read.kind === "template");
        if (isFolder) this.impact.path(base, chain);
        for (const file of read.kind === "template" ? files : []) {
          const source = this.loader.files.source(file, true);
          if (!(source instanceof FileProblem))
            this.readTemplate(source, read as Read & { kind: "template" }, scope, outer);
        }
      }
    }
  }

  /** A template may read further files. */
  private readTemplate(source: Source, read: Read & { kind: "template" }, scope: ModuleScope, chain: Chain): void {
    if (!MAY_READ.test(source.text)) return;
    if (++this.templates > MOST_TEMPLATES) {
      this.unknownPath(read.range, `tftree follows up to ${MOST_TEMPLATES} templates in one tree.`);
      return;
    }
    const template = parseTemplate(source, ignoreProblems);
    const identity = `${source.filename}:${source.text}`;
    const isRepeat = this.open.has(identity);
    if (!template || this.open.has(`again:${identity}`)) return;
    const key = isRepeat ? `again:${identity}` : identity;
    this.open.add(key);
    const context = new Context(scope, (name) => (isRepeat ? anything() : select(read.variables(), [name])));
    for (const inner of readsIn(template, context)) {
      this.read(read.inline ? { ...inner, range: read.range } : inner, scope, chain);
    }
    this.open.delete(key);
  }

  private get consequence(): string {
    return `So every change lists ${displayPath(this.directory)}.`;
  }

  private unknownCalls(range: Range | undefined, detail: string): void {
    this.impact.diagnostics.push(diagnostic("unknown-calls", range, `${detail} ${this.consequence}`));
  }

  private unknownPath(range: Range, detail: string): void {
    this.impact.diagnostics.push(diagnostic("unknown-path", range, `${detail} ${this.consequence}`));
  }
}
