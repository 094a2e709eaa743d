import type { ModuleCall } from "../../config/blocks/module-call.js";
import { subjectOf } from "../../config/blocks/subject.js";
import type { Module } from "../../config/module.js";
import type { Site } from "../../config/walk/sites.js";
import { ENGINES } from "../../engines/engines.js";
import { traitsOf } from "../../hcl/functions/traits.js";
import { formatReference, type Reference, referencesIn, stepName } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";
import { walkExpression } from "../../hcl/walk.js";
import { addToSet } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import type { CalledFolder, ModuleGraph } from "./module-graph.js";
import { sitesMatching, sitesNaming, sitesOf, textOfSite } from "./sites.js";

/** An argument of one module in a root's graph. */
export interface NodeSite {
  readonly node: CalledFolder;
  readonly site: Site;
}

/** The texts and the references that may go into the value of an argument. */
interface Ingredients {
  readonly texts: readonly string[];
  readonly references: readonly Reference[];
}

/** The part of a node from which no path can go into its value. */
function unusedPart(node: Expression): Expression | undefined {
  if (node.kind === "conditional" || node.kind === "template-if" || node.kind === "for") return node.condition;
  if (node.kind === "index") return node.key;
  return node.kind === "call" ? node.arguments[traitsOf(node).unused ?? -1] : undefined;
}

/** Each `${path.module}/rest` and the like in a template. */
function pathsFromFolders(parts: readonly Expression[]): { folder: Expression; rest: string }[] {
  return parts.flatMap((folder, index) => {
    const next = parts[index + 1];
    const isPath =
      folder.kind === "get-attribute" && folder.target.kind === "variable" && folder.target.name === "path";
    return isPath && next?.kind === "string" && next.value.startsWith("/") ? { folder, rest: next.value } : [];
  });
}

const ingredientsOf = /* @__PURE__ */ memoize((site: Site): Ingredients => {
  const texts: string[] = [];
  const references: Reference[] = [];
  const unused = new Set<Expression | undefined>();
  const chained = new Set<Expression>();
  const { expression } = site.attribute;
  walkExpression(
    expression,
    {
      enter(node, bindings) {
        if (unused.has(node) || node.kind === "binary" || node.kind === "unary") return false;
        if (node.kind === "call" && traitsOf(node).gives === "name") return false;
        unused.add(unusedPart(node));
        for (const { folder, rest } of node.kind === "template" ? pathsFromFolders(node.parts) : []) {
          // For telling where it leads, such a folder is as good as `..`.
          texts.push(`..${rest}`);
          unused.add(folder);
        }
        if (node.kind === "call" && traitsOf(node).gives === "new") texts.push(node.name);
        if (node.kind === "string" || node.kind === "json-string") texts.push(node.value);
        if (node.kind !== "get-attribute" && node.kind !== "index") return true;
        if (!chained.has(node))
          references.push(...referencesIn(node, bindings).filter(({ start }) => start === node.start));
        chained.add(node.target);
        return true;
      },
    },
    site.bindings,
  );
  const paths = references.filter(({ root }) => root === "path").map(formatReference);
  return { texts: [...texts, ...paths], references };
});

/** The arguments of a module that have a text with a sign written in them. `pattern` fits the source of each. */
export function sitesHolding(module: Module, pattern: RegExp, hasSign: (text: string) => boolean): Site[] {
  return sitesMatching(module, pattern).filter(
    (site) => !isCallSetting(site) && ingredientsOf(site).texts.some(hasSign),
  );
}

function isCallSetting({ part, blocks, attribute }: Site): boolean {
  return part.kind === "module" && blocks.length === 1 && /^(?:source|version)$/.test(attribute.name);
}

/**
 * Follows some arguments through locals, variables, outputs and resources, by name alone, to the arguments that are handed
 * to something that tftree cannot see into. Only those then need their values worked out.
 */
export class PathFlow {
  /** Every argument that was reached, in order. */
  readonly reached: NodeSite[] = [];
  private passed = 0;
  private readonly seen = new Map<CalledFolder, Set<Site | string>>();

  constructor(private readonly graph: ModuleGraph) {}

  addSite(node: CalledFolder, site: Site): void {
    if (this.isNew(node, site)) this.reached.push({ node, site });
  }

  addVariable(node: CalledFolder, name: string): void {
    this.addUsers(node, `var.${name}`);
  }

  addAttribute(node: CalledFolder, resource: string, name: string): void {
    this.addUsers(node, resource, name);
  }

  /** The arguments that are handed on, less those of an earlier run. */
  run(): NodeSite[] {
    const handedOn: NodeSite[] = [];
    for (let item = this.reached[this.passed]; item; item = this.reached[++this.passed]) {
      if (this.pass(item.node, item.site)) handedOn.push(item);
    }
    return handedOn;
  }

  /** Moves on from one argument, and says whether it is handed on. */
  private pass(node: CalledFolder, site: Site): boolean {
    const { part, blocks, attribute } = site;
    const { name } = attribute;
    if (name === "error_message" || isCallSetting(site)) return false;
    if (name === "for_each" && part.kind !== "local") {
      const mayUseIt = (other: Site): boolean => other.bindings !== undefined || /\beach\b/.test(textOfSite(other));
      for (const other of sitesOf(part).filter(mayUseIt)) this.addSite(node, other);
      // The keys of the instances come from it too.
      if (blocks.length === 1) this.addUsers(node, part.address, name);
      return false;
    }
    switch (part.kind) {
      case "local":
        this.addUsers(node, part.address);
        return false;
      case "variable":
        if (blocks.length === 1) this.addUsers(node, part.address);
        return false;
      case "output":
        if (name !== "value") return false;
        for (const { parent, call } of node.callers)
          this.addUsers(parent, `module.${call.name}`, part.declaration.name);
        return false;
      case "module":
        return this.passToCallees(part.declaration, name);
      case "resource":
        // The `input` of a terraform_data comes back as its `output`.
        if (blocks.length === 1) this.addUsers(node, part.address, name === "input" ? undefined : name);
        return true;
      default:
        return true;
    }
  }

  private passToCallees(call: ModuleCall, name: string): boolean {
    const { modules, isOpen } = this.graph.calleesOf(call);
    for (const module of modules) this.addVariable(this.graph.add(module, undefined), name);
    return isOpen;
  }

  /** With `member`, only that attribute of the thing matters. */
  private addUsers(node: CalledFolder, address: string, member?: string): void {
    if (!this.isNew(node, `${address} ${member}`)) return;
    const engine = ENGINES[node.module.engine];
    const name = address.slice(address.lastIndexOf(".") + 1);
    const depth = address.split(".").length - 1;
    // After a thing with `for_each` the first name may be a key, so the member may be the one after that.
    const { resources, calls } = node.module;
    const hasKeys = (address.startsWith("module.") ? calls.get(name) : resources.get(address))?.forEach;
    const isUse = (reference: Reference): boolean => {
      if (subjectOf(reference, { engine })?.address !== address) return false;
      const names = reference.steps.slice(depth + (hasKeys ? 1 : 0)).flatMap((step) => stepName(step) ?? []);
      return member === undefined || names.length === 0 || names.includes(member);
    };
    for (const site of sitesNaming(node.module, name)) {
      if (ingredientsOf(site).references.some(isUse)) this.addSite(node, site);
    }
  }

  private isNew(node: CalledFolder, item: Site | string): boolean {
    return addToSet(this.seen, node, item);
  }
}
