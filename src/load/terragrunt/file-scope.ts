import { join, resolve } from "node:path";
import { circularDetail, NamedValues } from "../../config/scope/named-values.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { isWithinRange, type Range, textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { evaluateLead, type Lead, type PathStep, type TracedScope } from "../../hcl/trace/lead.js";
import type { Budget } from "../../hcl/values/budget.js";
import { LazyMap } from "../../hcl/values/lazy-map.js";
import { NULL, objectValue, partialObject, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import type { QuoteFilter } from "../../util/wording.js";
import { argumentsOf, type ConfigFile, type Member, NO_SECTIONS, type Section } from "./config-file.js";
import { Configuration, featureValue, lazyObject, outputsOf } from "./configuration.js";
import type { Evaluation } from "./evaluation.js";
import { Functions } from "./functions.js";
import { Setting, textIn } from "./settings.js";

export const VALUES_FILE = "terragrunt.values.hcl";

/** A file that another includes. */
export interface Include {
  readonly label: string;
  /** Nothing if the path is unknown. */
  readonly path: string | undefined;
  /** Set if it is exposed. */
  readonly exposed: Configuration | undefined;
}

/** How a file comes to be evaluated. */
export interface FilePlace {
  /** The folder from which the standard file functions start, which is usually the file's own. */
  readonly folder: string;
  /** For an included file, the folder of the file that includes it. Terragrunt's own functions start there. */
  readonly includedFrom?: string | undefined;
  /** The stack file whose names it uses, for an `autoinclude` block or a file that a stack includes. */
  readonly outer?: FileScope | undefined;
}

/** What names and functions mean in one file, when it is read for one unit. Each value is worked out on first use. */
export class FileScope implements TracedScope {
  readonly functions = new Functions(this);
  readonly budget: Budget;
  readonly folder: string;
  /** All that the file sets. */
  readonly top: Setting;
  includes: readonly Include[] = [];
  /** This file and those that it is merged with. They share their dependencies and features. */
  merged: Configuration;
  /** Set if an autoinclude may replace inputs, which Terragrunt then lets fail on a missing key. */
  isOverridden = false;
  private readonly named: NamedValues<Value>;

  constructor(
    readonly evaluation: Evaluation,
    readonly config: ConfigFile,
    readonly place: FilePlace,
  ) {
    this.budget = evaluation.budget;
    this.folder = place.folder;
    this.named = new NamedValues(evaluation.chain);
    this.top = new Setting(this.valueOf(config.top), this);
    this.merged = new Configuration([{ top: this.top, isDeep: false }], this);
    evaluation.files.push(this);
    evaluation.sources.add(config.top.header.source);
    if (place.outer) evaluation.absorbSecrets(place.outer.evaluation);
  }

  /** What `get_terragrunt_dir` gives. */
  get base(): string {
    return this.place.includedFrom ?? this.folder;
  }

  resolve(path: string): string {
    return resolve(this.base, path);
  }

  attribute(root: string, name: string, node: Range): Value | undefined {
    const { outer } = this.place;
    if (root === "local" && this.config.locals.has(name)) return this.local(name, node);
    if (root === "unit" || root === "stack")
      return outer?.attribute(root, name, node) ?? this.evaluation.components?.[root].get(name);
    return outer?.attribute(root, name, node);
  }

  variable(name: string, node: Range): Value | undefined {
    const { outer } = this.place;
    if (name === "dependency") return this.dependencies(node);
    if (outer) return outer.variable(name, node);
    switch (name) {
      case "local":
        return objectValue(new LazyMap(this.config.locals, (local) => this.local(local, node)));
      case "include":
        return this.exposedIncludes();
      case "feature":
        return this.features();
      case "values":
        return this.stackValues(node);
      case "unit":
      case "stack":
        return this.evaluation.components && objectValue(this.evaluation.components[name]);
      default:
        return this.mayLackNames ? UNKNOWN : undefined;
    }
  }

  quoteFilter(): QuoteFilter | undefined {
    return this.evaluation.isPrivate() ? this.evaluation.mayQuote : undefined;
  }

  local(name: string, at?: Range): Value {
    const attribute = this.config.locals.get(name);
    return attribute ? this.member({ address: `local.${name}`, attribute, sections: NO_SECTIONS }, at) : UNKNOWN;
  }

  origin(node: Expression, path: readonly PathStep[]): Lead | undefined {
    const { evaluation, includes, place } = this;
    if (node.kind === "call") {
      const [expression] = node.name === "read_terragrunt_config" ? node.arguments : [];
      const written = expression && textIn(evaluateLead({ expression, scope: this }));
      return written ? evaluation.configurations.get(this.resolve(written))?.leadAt(path) : undefined;
    }
    if (place.outer || node.kind !== "variable") return place.outer?.origin(node, path);
    if (node.name === "local") return this.localLead(path);
    if (node.name === "values") {
      const values = evaluation.componentAt(this.folder)?.block.get("values");
      return values && { ...values.lead, path };
    }
    const include =
      node.name === "include" ? includes.find(({ label }) => label === "" || label === path[0]?.key) : undefined;
    return include?.exposed?.leadAt(include.label === "" ? path : path.slice(1));
  }

  localLead([name, ...path]: readonly PathStep[]): Lead | undefined {
    const attribute = this.config.locals.get(String(name?.key));
    return attribute && { expression: attribute.expression, scope: this, path };
  }

  /** A block as an object. Blocks in it are objects too, by label if they have one. */
  valueOf({ members }: Section): Value {
    return objectValue(new LazyMap(members, (name) => this.member(members.get(name) as Member)));
  }

  /** Terragrunt evaluates every local and argument, so even an unused one can fail. `mention` takes only some. */
  evaluateEach(mention = ""): void {
    for (const member of argumentsOf(this.config)) if (textOf(member.attribute).includes(mention)) this.member(member);
  }

  /** The innermost block on a path of names, and the argument that the path goes on to. */
  placeOf(path: Setting["path"]): { section: Section; attribute?: Attribute | undefined; rest: Setting["path"] } {
    let section = this.config.top;
    for (let index = 0; index < path.length; index++) {
      const [name, label] = [String(path[index]), path[index + 1]];
      const member = section.members.get(name);
      const included = name === "include" ? this.config.includes.find((block) => block.label === label) : undefined;
      const inner = included ?? member?.sections.get("") ?? member?.sections.get(String(label));
      if (!inner) return { section, attribute: member?.attribute, rest: path.slice(index + 1) };
      section = inner;
      if (inner.label === label) index++;
    }
    return { section, rest: [] };
  }

  /** A block that tftree does not know may add names, as the experimental `expansion` adds `each`. */
  private get mayLackNames(): boolean {
    return this.evaluation.files.some(({ config }) =>
      config.diagnostics.some(({ code }) => code === "terragrunt-unsupported"),
    );
  }

  private once(address: string, at: Range | undefined, compute: () => Value): Value {
    return this.named.get(address, compute, () => {
      this.evaluation.report("circular-reference", at, circularDetail(address));
      return UNKNOWN;
    });
  }

  private member({ address, attribute, sections }: Member, at: Range | undefined = attribute?.nameRange): Value {
    return this.once(address, at, () => {
      const argument = attribute ? this.evaluate(attribute, address) : NULL;
      const [first] = sections.values();
      if (!first || argument.kind === "unknown") return argument;
      if (!first.shape.attributes) return UNKNOWN;
      if (!first.shape.labelled) return this.valueOf(first);
      const blocks = Array.from(sections, ([label, section]) => [label, this.valueOf(section)] as const);
      return objectValue([...("entries" in argument ? argument.entries : []), ...blocks]);
    });
  }

  /** A function that tftree does not run is reported only where an answer needs its result. */
  private evaluate({ expression }: Attribute, address: string): Value {
    const { evaluation } = this;
    return evaluation.afresh(address.startsWith("local."), () =>
      evaluate(expression, this, (code, range, detail) => {
        const isForgiven = this.isOverridden && address === "inputs" && code === "invalid-index";
        if (code === "unevaluated-function") evaluation.hasOpenValues = true;
        else if (!isForgiven) evaluation.report(code, range, detail);
      }),
    );
  }

  private dependencies(node: Range): Value {
    const { evaluation } = this;
    if ([...this.config.locals.values()].some((local) => isWithinRange(node, local)))
      evaluation.note([diagnostic("terragrunt-invalid", node, "A local cannot use a dependency. Use it in inputs.")]);
    // A local may take a whole exposed file. Its inputs must not lead back to that local through a dependency block.
    if (evaluation.isBelowLocal || this.mayLackNames) return UNKNOWN;
    return this.once("dependency.*", node, () => {
      const { entries, unknown } = this.merged.blocks("dependency");
      const byName = new LazyMap(entries, (name) => {
        const outputs = outputsOf(entries.get(name) as Setting);
        const parts = new Map([["inputs", UNKNOWN]]);
        return objectValue(outputs ? parts.set("outputs", outputs) : parts);
      });
      // Some releases let a file that is read, or included without merging, use the dependencies of the unit.
      return unknown || this.merged !== evaluation.configuration ? partialObject(byName) : objectValue(byName);
    });
  }

  private exposedIncludes(): Value {
    return this.once("include.*", undefined, () => {
      const exposed = this.includes.flatMap(({ label, exposed }) =>
        exposed ? [[label, exposed.toValue()] as const] : [],
      );
      const [only] = exposed;
      return only?.[0] === "" && this.includes.length === 1 ? only[1] : objectValue(exposed);
    });
  }

  /** The unit's features hold in every file that is read for it. */
  private features(): Value {
    const { evaluation, merged } = this;
    evaluation.usesUnit = evaluation.hasOpenValues = true;
    const blocks = new Map(
      [merged, evaluation.configuration ?? merged].flatMap((all) => [...all.blocks("feature").entries]),
    );
    return lazyObject(blocks.keys(), (name) =>
      objectValue([
        ["name", stringValue(name)],
        ["value", featureValue(blocks.get(name) as Setting)],
      ]),
    );
  }

  private stackValues(node: Range): Value | undefined {
    const { evaluation, folder } = this;
    const values = evaluation.valuesIn(folder) ?? evaluation.variableFile(join(folder, VALUES_FILE));
    if (values || evaluation.isTrying) return values;
    evaluation.lacksValues = true;
    evaluation.reportMissing(node, `No stack gives this unit values, and it has no ${VALUES_FILE}.`);
    return UNKNOWN;
  }
}
