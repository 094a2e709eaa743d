import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { isWithinRange } from "../../diagnostics/source.js";
import { deadEnd, evaluateLead, type Lead } from "../../hcl/trace/lead.js";
import { follow, leadsInto } from "../../hcl/trace/trace.js";
import { convert } from "../../hcl/values/convert.js";
import { isKnown } from "../../hcl/values/measure.js";
import { BOOL, STRING } from "../../hcl/values/type.js";
import { innerValues, markIf, NULL, objectValue, tupleValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import type { FileScope } from "./file-scope.js";

/** Stands for a file that could not be read. */
export interface UnreadFile {
  /** The place that names it. */
  readonly range: Range;
  /** The reason, or the path if that is unknown. */
  readonly because: string | Setting;
}

/** A file, a block, an argument or a part of its value, with the place where it is written. */
export class Setting {
  constructor(
    readonly value: Value,
    readonly file: FileScope | UnreadFile,
    /** From the top of the file, such as `["dependencies", "paths", 0]`. */
    readonly path: readonly (string | number)[] = [],
  ) {}

  /** What is set at a path of names. An unknown value on the way is the answer. Null counts as not set. */
  get(...names: string[]): Setting | undefined {
    let found: Setting | undefined = this;
    for (const name of names) {
      if (!found || found.value.kind === "unknown") break;
      const item: Value | undefined = "entries" in found.value ? found.value.entries.get(name) : undefined;
      found = item && found.part(name, item);
    }
    return found?.value.kind === "null" ? undefined : found;
  }

  get isUnknown(): boolean {
    return this.value.kind === "unknown";
  }

  /** The text of a string, number or bool. */
  text(...names: string[]): string | undefined {
    return textIn(this.get(...names)?.value);
  }

  /** A bool, or `otherwise` if it is not set. Nothing if it is unknown. */
  flag(name: string, otherwise: boolean): boolean | undefined {
    const setting = this.get(name);
    if (!setting) return otherwise;
    const converted = convert(setting.value, BOOL);
    return "value" in converted && converted.value.kind === "bool" ? converted.value.value : undefined;
  }

  /** The items of a list. An unknown list counts as one unknown item. */
  items(...names: string[]): Setting[] {
    const list = this.get(...names);
    if (!list) return [];
    return "items" in list.value ? list.value.items.map((item, index) => list.part(index, item)) : [list];
  }

  /** The parts of a map or an object. Nothing for any other value. */
  entries(): [string, Setting][] | undefined {
    const { value } = this;
    return "entries" in value ? Array.from(value.entries, ([name, item]) => [name, this.part(name, item)]) : undefined;
  }

  /** For the tracer. That of a block or a file leads nowhere. */
  get lead(): Lead {
    const { file } = this;
    if ("because" in file) return deadEnd(file.range);
    const { section, attribute, rest } = file.placeOf(this.path);
    return attribute
      ? { expression: attribute.expression, scope: file, path: rest.map((key) => ({ key })) }
      : deadEnd(section.header);
  }

  /** The header of a block, or the argument that holds this. Where the argument has it as an item, it is that. */
  get range(): Range {
    const { lead } = this;
    const inner = lead.path?.length
      ? follow(lead).ranges.findLast((range) => isWithinRange(range, lead.expression))
      : undefined;
    return inner ?? lead.expression;
  }

  /** Where the value is written, which may be in a local or in another file. */
  get origin(): Range {
    return follow(this.lead).ranges.at(-1) ?? this.range;
  }

  /** Where its key is written, for a part of an object. */
  get keyRange(): Range {
    const { lead } = this;
    const path = lead.path?.map((step, index, { length }) => ({ ...step, wantsKey: index === length - 1 }));
    return follow({ ...lead, path }).end.expression;
  }

  /** The texts that it may be, through both branches of a choice whose condition is unknown. Some may be partly unknown. */
  alternatives(): Value[] {
    const { value } = this;
    if (value.kind !== "unknown" || value.text) return [value];
    const isText = ({ expression: node }: Lead): boolean =>
      node.kind === "string" || (node.kind === "template" && !node.passthrough);
    const leads = leadsInto(this.lead, (lead) => !isText(lead) && lead.expression.kind !== "binary");
    return [...leads].filter(isText).map((lead) => evaluateLead(lead));
  }

  /** The warning that an answer needs this, and that it is unknown. `consequence` says what the answer lacks. */
  unknownWarning(consequence: string): Diagnostic {
    if (this.value.sensitive)
      return diagnostic("terragrunt-unknown-value", this.range, `${consequence} It is sensitive.`);
    if (!("because" in this.file)) return unknownWarningAt(consequence, this.lead);
    // All that is asked of one unread file gives the same warning, so that it is shown once.
    const { range, because } = this.file;
    const lead = "All that this file sets is missing from this answer.";
    if (typeof because !== "string") return because.unknownWarning(lead);
    return diagnostic("terragrunt-unknown-value", range, `${lead} ${because}`);
  }

  /** With what an included file sets merged in below it. */
  over(lower: Setting): Setting {
    return new Setting(deepMerge(lower.value, this.value), this.file, this.path);
  }

  private part(step: string | number, value: Value): Setting {
    return new Setting(markIf(this.value.sensitive, value), this.file, [...this.path, step]);
  }
}

/** How many expressions are searched for the cause of an unknown value. It only improves a message. */
const MAX_SEARCHED = 500;

const UNKNOWN_NAMES = new Map([
  ["dependency", "It uses the outputs of a dependency, which are in that unit's state."],
  ["values", "It uses values, which only a stack gives."],
]);

/** The warning that an answer needs an expression whose value is unknown, with the first cause that flows into it. */
export function unknownWarningAt(consequence: string, start: Lead): Diagnostic {
  const place = start.expression;
  // To evaluate the start of a reference, such as `local`, would evaluate more than the reference needs.
  const isName = ({ expression }: Lead): boolean => "target" in expression || expression.kind === "variable";
  let searched = 0;
  const goesOn = (lead: Lead): boolean => ++searched < MAX_SEARCHED && (isName(lead) || !isKnown(evaluateLead(lead)));
  for (const lead of leadsInto(start, goesOn)) {
    const reason = reasonAt(lead);
    if (!reason) continue;
    const range = lead.expression;
    const related = isWithinRange(range, place) ? [] : [{ message: "The unknown part comes from here", range }];
    return diagnostic("terragrunt-unknown-value", place, `${consequence} ${reason}`, related);
  }
  return diagnostic("terragrunt-unknown-value", place, consequence);
}

/** Why a name or a call is unknown, if nothing that it is computed from is. */
function reasonAt(lead: Lead): string | undefined {
  const { expression: node, scope } = lead;
  if (node.kind === "variable")
    return UNKNOWN_NAMES.has(node.name) && !scope?.origin?.(node, []) ? UNKNOWN_NAMES.get(node.name) : undefined;
  if (node.kind !== "call" || !node.arguments.every((expression) => isKnown(evaluateLead({ expression, scope }))))
    return undefined;
  let reason: string | undefined;
  evaluateLead(lead, (code, _, detail) => {
    if (code === "unevaluated-function") reason = detail;
  });
  return reason;
}

/** A sensitive value has no text, so that it reaches no path or message. */
export function textIn(value: Value | undefined): string | undefined {
  if (!value || value.sensitive) return undefined;
  if (value.kind === "string") return value.value;
  const converted = convert(value, STRING);
  return "value" in converted && converted.value.kind === "string" ? converted.value.value : undefined;
}

/** Merges maps key by key and joins lists, `lower` first. Of other values, `upper` wins. */
export function deepMerge(lower: Value | undefined, upper: Value): Value {
  if (!lower || upper.sensitive || lower.sensitive) return upper;
  if (lower.kind === "unknown") return "entries" in upper || "items" in upper ? lower : upper;
  if ("items" in lower && "items" in upper) return tupleValue([...lower.items, ...upper.items]);
  if (!("entries" in lower && "entries" in upper)) return upper;
  const entries = new Map(lower.entries);
  for (const [key, item] of upper.entries) entries.set(key, deepMerge(entries.get(key), item));
  return objectValue(entries);
}

/** A value as it comes back from JSON or a file: lists and sets are tuples, and maps are objects. */
export function withoutTypes(value: Value): Value {
  const inner = innerValues(value);
  const plain = inner.map(withoutTypes);
  if (!("element" in value) && plain.every((item, index) => item === inner[index])) return value;
  if (!("entries" in value))
    return markIf(value.sensitive, isKnown(value) || value.kind !== "set" ? tupleValue(plain) : UNKNOWN);
  return markIf(
    value.sensitive,
    objectValue([...value.entries.keys()].map((key, index) => [key, plain[index] ?? NULL])),
  );
}
