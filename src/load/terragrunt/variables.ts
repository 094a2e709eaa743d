import { join, resolve } from "node:path";
import type { VariableInput } from "../../config/scope/variables.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { objectValue, toJsonText, type Value } from "../../hcl/values/value.js";
import type { VariableOption } from "../variable-inputs.js";
import type { UnknownVariables } from "../working-folder.js";
import type { Configuration } from "./configuration.js";
import type { Evaluation } from "./evaluation.js";
import type { UnitOverlay } from "./overlay.js";
import { rangeOf } from "./read-configuration.js";
import { computed, toSource } from "./segments.js";
import { at, itemsIn, textIn } from "./settings.js";

const PREFIX = "TF_VAR_";
/** The environment cannot hold a null, so Terragrunt passes those in a file. */
const NULLS_FILE = ".terragrunt-null-vars.auto.tfvars.json";

/** A string travels as it is, so that the engine parses it for a variable of a complex type. */
function asInput(value: Value, range: Range): VariableInput {
  return value.kind === "string" && !value.sensitive
    ? { text: value.value, origin: "environment", range }
    : { value, range };
}

/** The values that Terragrunt passes to `plan`, at each of the three levels of precedence that it uses. */
export class UnitVariables {
  readonly defaults = new Map<string, VariableInput>();
  readonly environment = new Map<string, VariableInput>();
  readonly variables: (VariableOption | Source | UnknownVariables)[] = [];
  readonly reads: string[] = [];
  hasUnknownInputs = false;
  readsUnknown = false;

  constructor(
    private readonly evaluation: Evaluation,
    private readonly overlay: UnitOverlay,
    private readonly place: Range,
  ) {}

  gather(configuration: Configuration): void {
    const { entries, unknown } = configuration.inputs;
    this.hasUnknownInputs = unknown !== undefined;
    const place = rangeOf(configuration.setting("inputs")) ?? this.place;
    for (const [name, value] of entries) {
      if (value.kind !== "null") this.defaults.set(name, asInput(value, rangeOf(value) ?? place));
    }
    const nulls = [...entries].filter(([, value]) => value.kind === "null");
    if (nulls.length > 0) {
      const path = join(this.overlay.directory, NULLS_FILE);
      this.overlay.write(path, toSource(path, [computed(toJsonText(objectValue(nulls)), place)]));
    }
    const extra = configuration.blocks("terraform", "extra_arguments");
    if (extra.unknown) this.addUnknown();
    for (const block of extra.entries.values()) {
      const commands = itemsIn(at(block, "commands")).map(textIn);
      if (commands.includes("plan")) this.addExtraArguments(block);
      else if (commands.includes(undefined)) this.addUnknown();
    }
  }

  /** Something unknown is passed that beats all that was gathered so far. */
  addUnknown(): void {
    this.variables.push({ unknown: true });
  }

  private addExtraArguments(block: Value): void {
    const variables = at(block, "env_vars");
    if (variables && !("entries" in variables)) this.addUnknown();
    for (const [name, value] of variables && "entries" in variables ? variables.entries : []) {
      if (name.startsWith(PREFIX))
        this.environment.set(name.slice(PREFIX.length), asInput(value, rangeOf(value) ?? this.place));
    }
    this.addArguments(itemsIn(at(block, "arguments")).map(textIn));
    for (const file of itemsIn(at(block, "required_var_files"))) this.addFile(textIn(file), true);
    for (const file of itemsIn(at(block, "optional_var_files"))) this.addFile(textIn(file), false);
  }

  private addArguments(words: readonly (string | undefined)[]): void {
    for (let index = 0; index < words.length; index++) {
      const word = words[index];
      if (word === undefined) this.addUnknown();
      const [, option, attached] = /^--?(var|var-file)(?:=(.*))?$/s.exec(word ?? "") ?? [];
      if (!option) continue;
      const given = attached ?? words[++index];
      const [, name, value] = /^([^=]*)=(.*)$/s.exec(given ?? "") ?? [];
      if (option === "var-file") this.addFile(given, true);
      else if (name === undefined || value === undefined) this.addUnknown();
      else this.variables.push({ name, value });
    }
  }

  /** A relative path starts in the working folder, where the engine runs. */
  private addFile(written: string | undefined, isRequired: boolean): void {
    const { evaluation, overlay } = this;
    this.readsUnknown ||= written === undefined;
    const file =
      written === undefined ? undefined : overlay.locate(evaluation.locate(resolve(overlay.directory, written)));
    if (typeof file !== "string") {
      if (file) this.variables.push(file);
      else this.addUnknown();
      return;
    }
    const kind = evaluation.confinement.kind(file);
    if (typeof kind !== "object") this.reads.push(file);
    if (kind === "file") this.variables.push({ file });
    // A required file that is missing is often a secret that the pipeline supplies.
    else if (isRequired || typeof kind === "object") this.addUnknown();
  }
}
