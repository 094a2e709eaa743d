import { resolve } from "node:path";
import { type Config, type ConfigOrRoot, configOf } from "../../config/config.js";
import { type ModulePart, partNamed, partsByAddress, partsOf } from "../../config/walk/parts.js";
import { type Site, walkPart } from "../../config/walk/sites.js";
import { INSPECT, type Range, span } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import type { Reference } from "../../hcl/references.js";
import { addToGroup, groupBy } from "../../util/collections.js";
import { strongComponents } from "../../util/graphs.js";
import { memoize } from "../../util/memoize.js";
import { type DependencyEdge, dependenciesOf, isCertain } from "./dependencies.js";
import { locate } from "./locate.js";
import { type Use, usesAt } from "./uses.js";

/** One thing that a module declares, at one place in a tree. A graph has one such object for each. */
export class Declared {
  /** @internal */
  constructor(
    readonly config: Config,
    readonly part: ModulePart,
  ) {}

  /** `module.net.aws_vpc.main`, `module.net.var.cidr`, `local.name` */
  get address(): string {
    return this.config.address === "" ? this.part.address : `${this.config.address}.${this.part.address}`;
  }

  /** The header of its block, or the name of a local value. */
  get range(): Range {
    return span(this.part.declaration.range);
  }

  toJSON(): { address: string; kind: ModulePart["kind"]; range: Range } {
    return { address: this.address, kind: this.part.kind, range: this.range };
  }

  /** @internal */
  [INSPECT](): string {
    return `Declared(${this.address})`;
  }
}

/** A reference, with the argument that holds it and the declaration that it leads to. */
export interface ResolvedReference {
  readonly reference: Reference;
  /** The whole of what is written, up to an output's name where a computed key or a splat comes before that. */
  readonly range: Range;
  readonly site: Site;
  readonly from: Declared;
  /**
   * For a module's output, the `output` block if the module is loaded and has it, and else the call. Undefined for what
   * is built in, such as `each.key`, and for what is not declared. `self` leads to its own resource.
   */
  readonly to: Declared | undefined;
  /** The `module` block through which it leads. */
  readonly call: Declared | undefined;
}

/**
 * What refers to what in a tree of modules. It reads only as much of the tree as a question needs.
 *
 * @example
 * const edges = new ReferenceGraph(loadConfig("infra/prod")).dependentsOf("module.network.aws_vpc.main");
 */
export class ReferenceGraph {
  /** The top of the graph. What lies above it is left out. */
  readonly config: Config;
  readonly #declared = memoize((config: Config) => memoize((part: ModulePart) => new Declared(config, part)));
  readonly #references = memoize((from: Declared) => this.#findReferences(from));
  readonly #byTarget = memoize((config: Config) => this.#indexReferences(config));
  readonly #dependencies = memoize((from: Declared): readonly DependencyEdge[] => dependenciesOf(this, from));
  #dependents: Map<Declared, DependencyEdge[]> | undefined;

  /** Takes a loaded root, or any node of its tree. */
  constructor(root: ConfigOrRoot) {
    this.config = configOf(root);
  }

  /** All that one module declares or, with no argument, all that the tree does. */
  declarations(config?: Config): Declared[] {
    if (!config) return [...this.config].flatMap((node) => this.declarations(node));
    return partsOf(config.module).map((part) => this.declared(config, part));
  }

  /** The declaration behind an address as a plan writes it, such as `module.net["a"].aws_vpc.main[0]`. */
  find(address: string): Declared | undefined {
    const found = locate(this.config.root, address);
    return found && this.declared(found.config, found.part);
  }

  /** The place in the source of an address. One that goes on, as `aws_vpc.main.tags.Name` does, leads into the block. */
  locate(address: string): Range | undefined {
    return locate(this.config.root, address)?.range;
  }

  /** The reference at an offset of a file, as for an editor's cursor. Where one holds another, the inner one. */
  referenceAt(path: string, offset: number): ResolvedReference | undefined {
    const filename = resolve(path);
    const config = [...this.config].find(({ module }) =>
      module.files.some(({ source }) => source.filename === filename),
    );
    return (config ? this.declarations(config) : [])
      .flatMap((declared) => this.referencesFrom(declared))
      .findLast(({ range }) => range.source.filename === filename && range.start <= offset && offset <= range.end);
  }

  /** The references that a declaration holds, in source order. */
  referencesFrom(declaration: Declared | string): readonly ResolvedReference[] {
    const from = this.#given(declaration);
    return from ? this.#references(from) : [];
  }

  #findReferences(from: Declared): readonly ResolvedReference[] {
    const { module } = from.config;
    const found: ResolvedReference[] = [];
    const site = (at: Site): void => {
      for (const use of usesAt(at, partsByAddress(module), ENGINES[module.engine]).uses)
        found.push(this.#resolve(from, use));
    };
    walkPart(from.part, { site });
    // The walk takes a body's arguments before its blocks.
    return found.sort((a, b) => a.range.start - b.range.start);
  }

  /** The references that lead to a declaration. Those to a call's outputs count for the call too. */
  referencesTo(declaration: Declared | string): readonly ResolvedReference[] {
    const to = this.#given(declaration);
    const config = to?.part.kind === "output" ? to.config.parent : to?.config;
    return (to && config && this.#byTarget(config).get(to)) ?? [];
  }

  #indexReferences(config: Config): Map<Declared, ResolvedReference[]> {
    const byTarget = new Map<Declared, ResolvedReference[]>();
    for (const found of this.declarations(config).flatMap((from) => this.referencesFrom(from))) {
      for (const target of new Set([found.to, found.call])) if (target) addToGroup(byTarget, target, found);
    }
    return byTarget;
  }

  /** What the engine must work out directly before a declaration. */
  dependenciesOf(declaration: Declared | string): readonly DependencyEdge[] {
    const from = this.#given(declaration);
    return from ? this.#dependencies(from) : [];
  }

  /** The dependencies that lead to a declaration. The first question reads the whole tree. */
  dependentsOf(declaration: Declared | string): readonly DependencyEdge[] {
    this.#dependents ??= groupBy(
      this.declarations().flatMap((from) => this.dependenciesOf(from)),
      ({ to }) => to,
    );
    const to = this.#given(declaration);
    return (to && this.#dependents.get(to)) ?? [];
  }

  /** The groups of declarations that depend on each other, among all that `starts` depend on. */
  cycles(starts: Iterable<Declared> = this.declarations()): Declared[][] {
    const successors = (from: Declared): Declared[] =>
      this.dependenciesOf(from)
        .filter(isCertain)
        .map(({ to }) => to);
    return strongComponents(starts, successors).filter(
      (group) => group.length > 1 || group.some((only) => successors(only).includes(only)),
    );
  }

  /** The graph's one object for a part of a module. */
  declared(config: Config, part: ModulePart): Declared {
    return this.#declared(config)(part);
  }

  #given(declaration: Declared | string): Declared | undefined {
    return typeof declaration === "string" ? this.find(declaration) : declaration;
  }

  #resolve(from: Declared, { reference, site, subject, target, output }: Use): ResolvedReference {
    const { config } = from;
    const range = span(reference, output && output.range.end > reference.end ? output.range : reference);
    const isSelf = subject?.kind === "self" && from.part.kind === "resource";
    const named = isSelf ? from : target && this.declared(config, target);
    if (target?.kind !== "module") return { reference, range, site, from, to: named, call: undefined };
    const child = config.children.get(target.declaration.name);
    const part = child && output && partNamed(child.module, `output.${output.name}`);
    const to = child && part ? this.declared(child, part) : named;
    return { reference, range, site, from, to, call: named };
  }
}
