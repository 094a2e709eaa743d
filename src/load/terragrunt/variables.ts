import { join, resolve } from "node:path";
import type { VariableInput } from "../../config/scope/variables.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { NULL, objectValue } from "../../hcl/values/value.js";
import type { VariableOption } from "../deployments/variable-inputs.js";
import type { UnknownVariables } from "../working-folder.js";
import { sourceOfLines } from "./generate.js";
import type { UnitOverlay } from "./overlay.js";
import type { Setting } from "./settings.js";
import type { Unit } from "./unit.js";

const PREFIX = "TF_VAR_";
/** The environment cannot hold a null, so Terragrunt passes those in a file. */
const NULLS_FILE = ".terragrunt-null-vars.auto.tfvars.json";

/** A string travels as it is, so that the engine parses it for a variable of a complex type. */
function asInput(setting: Setting, { evaluation: { isPrivate } }: Unit): VariableInput {
  const { value, lead } = setting;
  const isText = value.kind === "string" && !value.sensitive;
  return {
    ...(isText ? { text: value.value, origin: "environment" } : { value }),
    lead,
    isPrivate,
    // It takes the tracer to find, and only a message needs it.
    get range() {
      return setting.range;
    },
  };
}

/** The values that Terragrunt passes to `plan`, at each of the three levels of precedence that it uses. */
export class UnitVariables {
  readonly defaults = new Map<string, VariableInput>();
  readonly environment = new Map<string, VariableInput>();
  readonly variables: (VariableOption | Source | UnknownVariables)[] = [];
  readonly reads: string[] = [];
  readonly diagnostics: Diagnostic[] = [];
  hasUnknownInputs = false;

  constructor(
    private readonly unit: Unit,
    private readonly overlay: UnitOverlay,
  ) {}

  gather(): void {
    const { configuration, place } = this.unit;
    const { entries, unknown } = configuration.inputs;
    this.hasUnknownInputs = unknown !== undefined;
    const nulls: string[] = [];
    for (const [name, input] of entries) {
      if (input.value.kind === "null") nulls.push(name);
      else this.defaults.set(name, asInput(input, this.unit));
    }
    if (nulls.length > 0) {
      const path = join(this.overlay.directory, NULLS_FILE);
      const text = toJsonText(objectValue(nulls.map((name) => [name, NULL])));
      this.overlay.write(
        path,
        sourceOfLines(this.unit.evaluation, path, [text, configuration.setting("inputs")?.range ?? place]),
      );
    }
    const extra = configuration.blocks("terraform", "extra_arguments");
    if (extra.unknown) this.addUnknown();
    for (const block of extra.entries.values()) {
      const commands = block.items("commands").map((command) => command.text());
      if (commands.includes("plan")) this.addExtraArguments(block);
      else if (commands.includes(undefined)) this.addUnknown();
    }
  }

  /** Something unknown is passed that beats all that was gathered so far. */
  addUnknown(): void {
    this.variables.push({ unknown: true });
  }

  private addExtraArguments(block: Setting): void {
    const variables = block.get("env_vars");
    if (variables && !variables.entries()) this.addUnknown();
    for (const [name, value] of variables?.entries() ?? [])
      if (name.startsWith(PREFIX)) this.environment.set(name.slice(PREFIX.length), asInput(value, this.unit));
    this.addArguments(block.items("arguments"));
    for (const file of block.items("required_var_files")) this.addFile(file.text(), file, true);
    for (const file of block.items("optional_var_files")) this.addFile(file.text(), file, false);
  }

  private addArguments(words: Setting[]): void {
    for (let word = words.shift(); word; word = words.shift()) {
      const text = word.text();
      if (text === undefined) this.addUnknown();
      const [, option, attached] = /^--?(var|var-file)(?:=(.*))?$/s.exec(text ?? "") ?? [];
      if (!option) continue;
      const given = attached ?? words.shift()?.text();
      const [, name, value] = /^([^=]*)=(.*)$/s.exec(given ?? "") ?? [];
      if (option === "var-file") this.addFile(given, word, true);
      else if (name === undefined || value === undefined) this.addUnknown();
      else this.variables.push({ name, value });
    }
  }

  /** A relative path starts in the working folder, where the engine runs. */
  private addFile(written: string | undefined, at: Setting, isRequired: boolean): void {
    const { overlay } = this;
    const { evaluation } = this.unit;
    const file =
      written === undefined ? undefined : overlay.locate(evaluation.locate(resolve(overlay.directory, written)));
    if (typeof file !== "string") {
      if (file) this.variables.push(file);
      else this.addUnknown();
      return;
    }
    const kind = evaluation.access.kind(file);
    if (typeof kind !== "object") this.reads.push(file);
    if (kind === "file") this.variables.push({ file });
    else if (isRequired || typeof kind === "object") this.addUnknown();
    // It is often a secret that the pipeline supplies, so this is no error. It may also be in a source that is not at hand.
    if (!kind && isRequired && !overlay.mayGainFiles && overlay.gapsIn(overlay.directory).length === 0) {
      const detail = `There is no variable file ${evaluation.show(file)}. The engine cannot plan without it.`;
      this.diagnostics.push(diagnostic("terragrunt-missing-input", at.range, detail));
    }
  }
}
