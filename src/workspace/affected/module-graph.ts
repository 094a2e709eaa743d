import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Module } from "../../config/module.js";
import type { Site } from "../../config/walk/sites.js";
import { Context } from "../guesses/context.js";
import type { Guess } from "../guesses/guess.js";
import { type GuessScope, MergedScope } from "../guesses/scope.js";
import type { Callees, GuessTree } from "../guesses/tree.js";
import type { Chain } from "./inputs.js";

/** A module in the tree of one root, once for all the calls that lead to it. */
export class ModuleNode {
  readonly callers: { readonly parent: ModuleNode; readonly call: ModuleCall }[] = [];
  /** The scopes that it has without a caller: as the root module, or as the module of a test. */
  readonly ownScopes: (() => GuessScope)[] = [];
  private merged: GuessScope | undefined;

  /** `chain` leads from the module to the root. */
  constructor(
    readonly module: Module,
    readonly chain: Chain,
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
  contextAt({ part, blocks, attribute }: Site): Context {
    const { declaration } = part;
    const isRepeated = "forEach" in declaration && !(attribute.name === "for_each" && blocks.length === 1);
    return new Context(this.scope, isRepeated ? this.scope.iterationOf(declaration) : undefined);
  }

  valueAt(site: Site): Guess {
    return this.contextAt(site).inside(site.bindings).guess(site.attribute.expression);
  }

  forgetValues(): void {
    this.merged = undefined;
  }
}

/** The modules that a root may load, and who calls whom. Unlike a Config, it grows with the modules, not with the calls. */
export class ModuleGraph {
  readonly modules = new Map<Module, ModuleNode>();
  private readonly callees = new Map<ModuleCall, Callees>();

  constructor(private readonly guesses: () => GuessTree) {}

  add(module: Module, chain: Chain): ModuleNode {
    const node = this.modules.get(module) ?? new ModuleNode(module, chain, this.guesses);
    this.modules.set(module, node);
    return node;
  }

  /** Says whether this is news. */
  addCall(parent: ModuleNode, call: ModuleCall, module: Module, chain: Chain): boolean {
    const { callers } = this.add(module, chain);
    const { modules } = this.calleesOf(call);
    // One file, and so one call, is in two modules where a folder is read for both engines.
    if (modules.has(module) && callers.some((caller) => caller.parent === parent && caller.call === call)) return false;
    modules.add(module);
    callers.push({ parent, call });
    return true;
  }

  calleesOf(call: ModuleCall): Callees {
    const callees = this.callees.get(call) ?? { modules: new Set(), isOpen: false };
    this.callees.set(call, callees);
    return callees;
  }
}
