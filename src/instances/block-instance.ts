import { type BlockValues, blockAt } from "../config/scope/plan/block-values.js";
import { BlockReferent } from "../config/scope/plan/plan-scope.js";
import { isWithinRange, type Range, span } from "../diagnostics/source.js";
import type { Scope } from "../hcl/evaluation/scope.js";
import { decodeDocument } from "../hcl/functions/document.js";
import type { Attribute, Expression } from "../hcl/syntax.js";
import { asKey, evaluateLead, type PathStep, type Sources } from "../hcl/trace/lead.js";
import { follow, leadsInto } from "../hcl/trace/trace.js";
import { derived, fingerprints } from "../hcl/values/derivation.js";
import { certain } from "../hcl/values/loose.js";
import { toJsonText } from "../hcl/values/plain.js";
import { markIf, UNKNOWN, type Value } from "../hcl/values/value.js";
import { memoize } from "../util/memoize.js";
import type { ModuleInstance } from "./module-instance.js";
import type { ResourceInstance } from "./resource-instance.js";

/** An attribute name or map key, or an index. */
export type PathKey = string | number;

/** The part of a value under a key. Nothing means that there certainly is none. */
function partOf(value: Value, key: PathKey): Value | undefined {
  let part: Value | undefined;
  if (value.kind === "unknown") part = value.parts?.get(String(key)) ?? derived(UNKNOWN, "part", [value]);
  else if ("entries" in value) part = value.entries.get(String(key));
  else if ("items" in value && typeof key === "number") part = value.items[key];
  return part && markIf(value.sensitive, part);
}

/** A value, and the tracer's path to it. */
interface ValueAtPath {
  readonly value: Value;
  readonly steps: readonly PathStep[];
  /** True for a part of what a text encodes. */
  readonly isDecoded?: boolean;
}

/** Which text is read as the JSON or YAML that it encodes: one that the path goes on into, or also one at its end. */
type Decodes = "nothing" | "on-the-way" | "text";

/** A rule reads many parts of one text. */
const documentOf = /* @__PURE__ */ memoize((text: Value) => decodeDocument(text));
const argumentsOf = /* @__PURE__ */ memoize((values: BlockValues) => memoize((name: string) => values.get(name)));
const blocksOf = /* @__PURE__ */ memoize((values: BlockValues) =>
  memoize((type: string) => values.blocksWithUnexpanded(type)),
);

function isText(value: Value): boolean {
  return value.kind === "string" || (value.kind === "unknown" && value.type.kind === "string");
}

/** The part of a body at a path. Nothing means that there certainly is none. */
function find(values: BlockValues, [name, ...path]: readonly PathKey[], decodes: Decodes): ValueAtPath | undefined {
  const type = String(name);
  const attribute = values.attribute(type);
  // Literal blocks are known even where a `dynamic` block after them is not.
  const block = attribute || path.length === 0 ? undefined : blockAt(blocksOf(values)(type), path[0]);
  if (block) {
    const inner = path.length > 1 ? find(block, path.slice(1), decodes) : { value: block.whole(), steps: [] };
    return inner && { ...inner, steps: [{ key: type }, { key: path[0] }, ...inner.steps] };
  }
  let value = argumentsOf(values)(type);
  let isDecoded = false;
  const steps: PathStep[] = [{ key: type }];
  for (const key of path) {
    if (value && decodes !== "nothing" && isText(value)) [value, isDecoded] = [documentOf(value), true];
    if (!value) break;
    // In JSON, one nested block may be written as an object, with no array around it.
    const isJsonBlock = attribute?.syntax === "json" && !isDecoded && "entries" in value && !value.entries.has("0");
    if (isJsonBlock && key === 0) continue;
    value = partOf(value, key);
    steps.push({ key, value });
  }
  if (value && decodes === "text" && !isDecoded) value = documentOf(value);
  return value && { value, steps, isDecoded };
}

/** What the unknown parts of a value are computed from. */
function referentsOf(value: Value): object[] {
  const referents: object[] = [];
  fingerprints((referent) => String(referents.push(referent)))(value);
  return referents;
}

/** The values in one instance of a resource, a provider block or a nested block, worked out on demand. */
export class BlockInstance {
  readonly #values: BlockValues;
  readonly #module: ModuleInstance;
  /** Where a nested block is written as an argument, as in `ingress = [{ … }]`: its path in the body around it. */
  readonly #path: readonly PathKey[];
  /** False if it stands for all the instances of a block whose instances cannot be known. There may be none. */
  readonly isExpanded: boolean;

  /** @internal */
  constructor(values: BlockValues, module: ModuleInstance, isExpanded: boolean, path: readonly PathKey[] = []) {
    this.#values = values;
    this.#module = module;
    this.#path = path;
    this.isExpanded = isExpanded;
  }

  /** The module instance that it is in. */
  get module(): ModuleInstance {
    return this.#module;
  }

  /** The header of the block. For one that is written as an argument, as much of that as belongs to it. */
  get range(): Range {
    const argument = this.#values.attribute(String(this.#path[0]));
    if (!argument) return span(this.#values.nested?.header ?? this.#values.body);
    return this.#origin([]).findLast((range) => isWithinRange(range, argument)) ?? span(argument);
  }

  /**
   * An argument, or the nested blocks of a type as a tuple, or the part of either at `path`: `value("tags", "Owner")`.
   * It is undefined if the block certainly does not set it, and an unknown value if that cannot be told.
   */
  value(name: string, ...path: PathKey[]): Value | undefined {
    return this.#find([name, ...path])?.value;
  }

  /** An object of all the arguments that the block sets, and each type of nested block as a tuple. */
  values(): Value {
    return this.#path.length === 0 ? this.#values.whole() : (this.#find([])?.value ?? UNKNOWN);
  }

  /**
   * The nested blocks of a type, also where they are written as an argument or in JSON, with `dynamic` blocks expanded.
   * A `dynamic` block whose collection is unknown gives one block that is not `isExpanded`. If no block is known to
   * exist and some may, the result is undefined.
   */
  blocks(type: string): BlockInstance[] | undefined {
    const values = this.#values;
    if (this.#path.length === 0 && !values.attribute(type)) {
      const blocks = blocksOf(values)(type);
      if (blocks.length > 0 && !blocks.some(({ nested }) => nested?.isExpanded)) return undefined;
      return blocks.map(
        (block) => new BlockInstance(block, this.#module, this.isExpanded && !!block.nested?.isExpanded),
      );
    }
    const value = this.value(type);
    const blockAtPath = (...path: PathKey[]): BlockInstance =>
      new BlockInstance(values, this.#module, this.isExpanded, [...this.#path, type, ...path]);
    if (value?.kind === "unknown") return undefined;
    if (!value || !("items" in value)) return value && "entries" in value ? [blockAtPath()] : [];
    return value.items.flatMap((item, index) =>
      "entries" in item || item.kind === "unknown" ? blockAtPath(index) : [],
    );
  }

  /**
   * A part of the JSON or YAML that a text encodes, with unknowns only where the text has them. The path goes on from
   * the argument into the document. It is undefined if there is certainly no such part, or the text is neither.
   *
   * @example
   * const actions = policy.document("policy", "Statement", 0, "Action");
   */
  document(name: string, ...path: PathKey[]): Value | undefined {
    return this.#find([name, ...path], "text")?.value;
  }

  /**
   * The way that a value has come: ranges from the argument back to where the value is written, which is the last.
   * That is a literal, a default, a line of a tfvars file, or the expression that computes it. Empty if it is not set.
   *
   * @example
   * report(bucket.origin("acl").at(-1) ?? bucket.range, 'Use "private".');
   */
  origin(name: string, ...path: PathKey[]): Range[] {
    return this.#origin([name, ...path]);
  }

  /**
   * The resource and data instances whose attributes flow into a value, the nearest first.
   *
   * @example
   * const [bucket] = accessBlock.referenced("bucket");
   */
  referenced(name: string, ...path: PathKey[]): ResourceInstance[] {
    const found = this.#find([name, ...path], "on-the-way");
    if (!found) return [];
    const instanceOf = (holder: object | undefined): ResourceInstance[] =>
      [(holder instanceof BlockReferent && this.#module.instanceBehind(holder)) || []].flat();
    let leads = [...leadsInto(this.#values.sourcesAt(found.steps))].filter(({ holder }) => holder);
    if (found.isDecoded) {
      // The tracer cannot see into a heredoc or a template file, so it gives what flows into any part of one.
      const inUnknowns = new Set(referentsOf(found.value).flatMap(instanceOf));
      const text = toJsonText(found.value);
      leads = leads.filter((lead) => {
        if (lead.expression.kind === "error") return instanceOf(lead.holder).some((one) => inUnknowns.has(one));
        const written = evaluateLead(lead);
        return written.kind === "string" ? text.includes(toJsonText(written).slice(1, -1)) : true;
      });
    }
    return [...new Set(leads.flatMap(({ holder }) => instanceOf(holder)))];
  }

  /** An argument as it is written, with its place in the source. */
  attribute(name: string): Attribute | undefined {
    if (this.#path.length === 0) return this.#values.attribute(name);
    const sources = this.#sources([]);
    const { expression: object, scope } = "expression" in sources ? follow(sources).end : {};
    if (object?.kind !== "object" || !isWithinRange(object, this.#values.body)) return undefined;
    const item = object.items.findLast(({ key }) => asKey(evaluateLead({ expression: key, scope })) === name);
    const syntax = object.source.isJson ? "json" : "native";
    return item && { ...span(item.key, item.value), name, nameRange: item.key, expression: item.value, syntax };
  }

  /** What names mean in this block, with `count`, `each` and iterators, for `evaluate`. */
  get scope(): Scope {
    return this.#values.names;
  }

  /** The value of any expression, as if it stood in this block. */
  evaluate(expression: Expression): Value {
    return certain(this.#values.names.evaluate(expression));
  }

  #find(path: readonly PathKey[], decodes: Decodes = "nothing"): ValueAtPath | undefined {
    return find(this.#values, [...this.#path, ...path], decodes);
  }

  #sources(path: readonly PathKey[]): Sources {
    const found = this.#find(path, "on-the-way");
    return found ? this.#values.sourcesAt(found.steps) : [];
  }

  #origin(path: readonly PathKey[]): Range[] {
    const [first] = [this.#sources(path)].flat();
    return first ? follow(first).ranges : [];
  }
}
