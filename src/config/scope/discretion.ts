import { type Source, textOf } from "../../diagnostics/source.js";
import { memoize, RECENT_TEXTS } from "../../util/memoize.js";
import type { QuoteFilter } from "../../util/wording.js";
import type { Module } from "../module.js";
import { inputRange, type VariableInput } from "./variables.js";

function isPrivate(input: VariableInput): boolean {
  if ("expression" in input) return true;
  if ("value" in input || input.isPrivate) return input.isPrivate?.() ?? false;
  return input.range ? input.range.source.confidential : input.origin === "environment";
}

/**
 * Keeps secrets out of the messages about one tree. Text from a tfvars file, from `TF_VAR_*` or from a file that Git
 * does not track can pass through any function, so no search of a message would find it. Where a tree has such text,
 * its messages therefore quote only what stands in its tracked files anyway.
 */
export class Discretion {
  /** Those whose values have been asked for. */
  readonly modules = new Set<Module>();

  constructor(
    private readonly rootModule: Module,
    private readonly variables: ReadonlyMap<string, VariableInput> = new Map(),
  ) {}

  /**
   * Undefined if everything may be quoted. It may run Git, so ask only when there is something to report. `isOpenFile`
   * picks the tfvars files whose values are no secret, unless their variables are.
   */
  filter(isOpenFile?: (source: Source) => boolean): QuoteFilter | undefined {
    const inputs: VariableInput[] = [];
    const open: string[] = [];
    for (const { name, sensitive, ephemeral } of this.rootModule.variables.values()) {
      const input = this.variables.get(name);
      if (!input) continue;
      if ("expression" in input && !sensitive && !ephemeral && isOpenFile?.(input.source)) open.push(textOf(input));
      else inputs.push(input);
    }
    const modules = [...this.modules];
    const isUntracked = ({ files }: Module): boolean => files.some(({ source }) => source.confidential);
    if (!inputs.some(isPrivate) && !modules.some(isUntracked)) return undefined;
    const isInInputs = writtenIn(inputs.flatMap((input) => inputRange(input)?.source ?? []));
    return (text) =>
      modules.some((module) => writtenInModule(module)(text)) ||
      isInInputs(text) ||
      open.some((given) => given.includes(text));
  }
}

/** Lets through the texts that stand in one of these files, unless that file is confidential. */
export function writtenIn(sources: readonly Source[]): QuoteFilter {
  return (text) => [...new Set(sources)].some((source) => !source.confidential && source.text.includes(text));
}

/** The default of a sensitive variable does not count, though it is tracked. */
const writtenInModule = memoize(({ files, variables }: Module): QuoteFilter => {
  const isWritten = writtenIn(files.map(({ source }) => source));
  const secrets = [...variables.values()].flatMap(({ sensitive, block }) => (sensitive ? textOf(block.body) : []));
  return memoize((text: string) => isWritten(text) && !secrets.some((secret) => secret.includes(text)), RECENT_TEXTS);
});
