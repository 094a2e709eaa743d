import { join, resolve } from "node:path";
import type { Range } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { FunctionTable, Scope } from "../../hcl/evaluation/scope.js";
import type { Expression } from "../../hcl/syntax.js";
import type { Budget } from "../../hcl/values/budget.js";
import { ANY } from "../../hcl/values/type.js";
import { markIf, NULL, objectValue, stringValue, UNKNOWN, unknownValue, type Value } from "../../hcl/values/value.js";
import { addToGroup } from "../../util/groups.js";
import { quote } from "../../util/wording.js";
import type { ConfigFile, Section } from "./config-file.js";
import { type Evaluation, origins, reasons } from "./evaluation.js";
import { Functions } from "./functions.js";
import { at, withoutTypes } from "./settings.js";
import { readVariableFile } from "./variable-file.js";

export const VALUES_FILE = "terragrunt.values.hcl";
const MAX_LOCALS_DEPTH = 200;
/** In a file that is read as a value, these are `""` if they are not set. */
const EMPTY_TEXTS = [
  "download_dir",
  "iam_role",
  "iam_assume_role_session_name",
  "iam_web_identity_token",
  "terraform_binary",
  "terraform_version_constraint",
  "terragrunt_version_constraint",
];

/** A file that another includes. */
export interface Include {
  readonly label: string;
  /** Nothing if the path is unknown. */
  readonly path: string | undefined;
  readonly isExposed: boolean;
  readonly value: Value;
}

export function unknownBecause(reason: string): Value {
  const value = unknownValue(ANY);
  reasons.set(value, reason);
  return value;
}

/** Every dependency is the same here, since none is asked for its outputs. */
const DEPENDENCY = unknownBecause("It uses the outputs of a dependency, which are in that unit's state.");

/** A value that other expressions or units may give too cannot lead back to a place, so it is copied. */
function withIdentity(value: Value): Value {
  if (value.kind === "string") return markIf(value.sensitive, stringValue(value.value));
  return value === UNKNOWN || value === DEPENDENCY ? unknownValue(ANY) : value;
}

/** What names and functions mean in one file, when it is read for one unit. */
export class FileScope implements Scope {
  readonly functions: FunctionTable;
  readonly budget: Budget;
  includes: readonly Include[] = [];
  /** The files that are merged with this one, itself among them, in the order in which they override. */
  family: readonly FileScope[] = [this];
  /** Set if expressions get the whole file as a value. An argument that is not set is then null, not missing. */
  isVisible = false;
  private readonly locals = new Map<string, Value>();
  private readonly localsUnderWay = new Set<string>();
  private features: Value | undefined;

  constructor(
    readonly evaluation: Evaluation,
    readonly config: ConfigFile,
    /** The folder of this file, from which the standard file functions start. */
    readonly folder: string,
    /** For an included file, the folder of the file that includes it. Terragrunt's own functions start there. */
    readonly includedFrom?: string,
  ) {
    this.functions = new Functions(this);
    this.budget = evaluation.budget;
  }

  /** What `get_terragrunt_dir` gives. */
  get base(): string {
    return this.includedFrom ?? this.folder;
  }

  resolve(path: string): string {
    return resolve(this.base, path);
  }

  attribute(root: string, name: string, node: Range): Value | undefined {
    return root === "local" ? this.local(name, node) : undefined;
  }

  variable(name: string, node: Range): Value | undefined {
    switch (name) {
      case "local":
        return objectValue([...this.locals]);
      case "include":
        return this.exposedIncludes();
      case "feature":
        return this.featureValues();
      case "values":
        return this.stackValues(node);
      case "dependency":
        if (this.localsUnderWay.size > 0)
          this.evaluation.report("terragrunt-invalid", node, "A local cannot use a dependency. Use it in inputs.");
        return DEPENDENCY;
      default:
        return undefined;
    }
  }

  /** A value that remembers this expression. A function that tftree does not run is reported only where it matters. */
  evaluate(expression: Expression): Value {
    const { evaluation } = this;
    const result = evaluation.trying(false, () =>
      evaluate(expression, this, (code, range, detail) => {
        if (code !== "unevaluated-function") evaluation.report(code, range, detail);
      }),
    );
    return this.withOrigin(result, expression);
  }

  /** The file as an object, with its locals. Blocks are objects too, by label if they have one. */
  toValue(): Value {
    for (const [name, { nameRange }] of this.config.locals) this.local(name, nameRange);
    const entries = this.entriesOf(this.config.top);
    entries.set("locals", this.locals.size > 0 ? objectValue(this.locals) : NULL);
    if (!this.isVisible) return objectValue(entries);
    for (const name of ["locals", "inputs"]) entries.set(name, withoutTypes(entries.get(name) ?? NULL));
    for (const name of EMPTY_TEXTS) entries.set(name, at(entries.get(name)) ?? stringValue(""));
    for (const name of ["generate", "dependency"]) entries.set(name, at(entries.get(name)) ?? objectValue([]));
    return objectValue(entries);
  }

  entriesOf({ type, label, shape, attributes, sections }: Section): Map<string, Value> {
    const entries = new Map<string, Value>(this.isVisible ? shape.attributes?.map((name) => [name, NULL]) : []);
    for (const { name, expression } of attributes) entries.set(name, this.evaluate(expression));
    if (type === "dependency") entries.set("outputs", DEPENDENCY).set("inputs", DEPENDENCY);
    if (type === "feature") entries.set("value", entries.get("default") ?? NULL);
    if (label) entries.set("name", stringValue(label));
    const byType = new Map<string, Section[]>();
    for (const section of sections) addToGroup(byType, section.type, section);
    for (const [name, group] of byType) entries.set(name, this.blocksValue(group, at(entries.get(name))));
    return entries;
  }

  /** The blocks of one type. `argument` has the same name, as `generate` may. */
  private blocksValue(group: readonly Section[], argument: Value | undefined): Value {
    const blocks = new Map(argument && "entries" in argument ? argument.entries : []);
    for (const section of group) {
      const { type, label, header, shape } = section;
      if (!shape.attributes) return unknownBecause(`tftree does not read the ${type} block.`);
      if (!shape.labelled) return objectValue(this.entriesOf(section));
      if (blocks.has(label) && ["generate", "unit", "stack"].includes(type))
        this.evaluation.report("terragrunt-invalid", header, `Another ${type} block is named ${quote(label)}.`);
      blocks.set(label, objectValue(this.entriesOf(section)));
    }
    return argument?.kind === "unknown" ? argument : objectValue(blocks);
  }

  /** An equal value that leads back to this expression, unless it already leads to an earlier one. */
  private withOrigin(given: Value, expression: Expression): Value {
    if (origins.has(given) || given.kind === "null" || given.kind === "bool") return given;
    let value = withIdentity(given);
    if (expression.kind === "object" && given.kind === "object") {
      const entries = new Map(given.entries);
      // Of two items with one key, the last counts.
      for (const { key, value: inner } of expression.items.toReversed()) {
        const name = key.kind === "key" ? key.name : "value" in key ? String(key.value) : undefined;
        const item = name === undefined ? undefined : entries.get(name);
        if (name !== undefined && item) entries.set(name, this.withOrigin(item, inner));
      }
      value = markIf(given.sensitive, objectValue(entries));
    }
    origins.set(value, { expression, file: this, scope: this });
    return value;
  }

  private local(name: string, node: Range): Value | undefined {
    const known = this.locals.get(name);
    const attribute = this.config.locals.get(name);
    if (known || !attribute) return known;
    if (this.localsUnderWay.has(name)) {
      this.evaluation.report("terragrunt-invalid", node, `local.${name} depends on itself.`);
      return unknownValue(ANY);
    }
    if (this.localsUnderWay.size >= MAX_LOCALS_DEPTH) {
      const detail = `More than ${MAX_LOCALS_DEPTH} locals here each wait for a later one. Put those that are used first.`;
      this.evaluation.report("evaluation-limit", node, detail);
      return unknownValue(ANY);
    }
    this.localsUnderWay.add(name);
    try {
      this.locals.set(name, this.evaluate(attribute.expression));
    } finally {
      this.localsUnderWay.delete(name);
    }
    return this.locals.get(name);
  }

  private exposedIncludes(): Value {
    const exposed = this.includes.filter(({ isExposed }) => isExposed);
    const [only] = exposed;
    if (only?.label === "" && this.includes.length === 1) return only.value;
    return objectValue(exposed.map(({ label, value }) => [label, value]));
  }

  private featureValues(): Value {
    const { evaluation } = this;
    evaluation.usesUnit = true;
    if (this.features) return this.features;
    // A default that uses a feature finds none, and so cannot loop.
    this.features = objectValue([]);
    const features = new Map<string, Value>();
    for (const file of new Set([...this.family, ...(evaluation.ownFiles ?? [])])) {
      for (const section of file.config.top.sections)
        if (section.type === "feature") features.set(section.label, objectValue(file.entriesOf(section)));
    }
    this.features = objectValue(features);
    return this.features;
  }

  private stackValues(node: Range): Value | undefined {
    const { evaluation, folder } = this;
    const path = join(folder, VALUES_FILE);
    const values = evaluation.reader.stacks.valuesOf(folder) ?? readVariableFile(evaluation, path);
    if (values || evaluation.isTrying) return values;
    evaluation.lacksValues = true;
    evaluation.reportMissing(node, `No stack gives this unit values, and it has no ${VALUES_FILE}.`);
    return unknownBecause("It uses values, which only a stack gives.");
  }
}
