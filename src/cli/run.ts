// What a command is, and one run of it.

import { parseArgs } from "node:util";
import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { ownEntry } from "../util/collections.js";
import { didYouMean, listOf, quote } from "../util/wording.js";
import { stderr } from "./output.js";

/** The exit status of the program. */
export const EXIT = { fine: 0, errors: 1, usage: 2, incomplete: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** A mistake on the command line. It is printed as one message. */
export class UsageError extends Error {}

export interface CommandOption {
  readonly description: string;
  /** The name of its value in the help. An option without one is a flag. */
  readonly value?: string;
  /** Whether the value may be left out. It must then be written `--name=value`. */
  readonly optionalValue?: boolean;
  /** Whether it takes all the words that follow it, up to the next option. There may be none. */
  readonly many?: boolean;
  readonly choices?: readonly string[];
  readonly short?: string;
}

export type CommandOptions = Readonly<Record<string, CommandOption>>;

export interface Command {
  /** What follows the command's name: `[DIR...]` */
  readonly usage: string;
  readonly description: string;
  readonly options: CommandOptions;
  readonly examples: readonly string[];
  execute(run: Run): Promise<void>;
}

interface RunOutcome {
  readonly diagnostics?: readonly Diagnostic[];
  readonly complete?: boolean;
  /** Counts as an error, though no diagnostic says so. */
  readonly failed?: boolean;
}

/** The words after a command's name, and what the command has found so far. */
export class Run {
  /** What `noteSearch` has printed, for a report that has to stand alone. */
  readonly search = { diagnostics: [] as Diagnostic[], complete: true };
  private errors = false;
  private incomplete = false;
  private wrongUsage = false;

  constructor(
    readonly positionals: readonly string[],
    /** In the order given. A flag's value is "". */
    readonly given: readonly { readonly name: string; readonly value: string }[],
  ) {}

  has(name: string): boolean {
    return this.given.some((option) => option.name === name);
  }

  /** The last value of an option. */
  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  values(name: string): string[] {
    return this.given.filter((option) => option.name === name).map((option) => option.value);
  }

  /** `--json` is short for `--format json`. */
  get format(): string {
    return this.value("format") ?? (this.has("json") ? "json" : "text");
  }

  note({ diagnostics = [], complete = true, failed = false }: RunOutcome): void {
    this.errors ||= failed || hasErrors(diagnostics);
    this.incomplete ||= !complete;
    this.wrongUsage ||= diagnostics.some(({ code }) => code === "not-a-folder");
  }

  /** Prints and notes what went wrong while the roots were looked for. */
  noteSearch(diagnostics: readonly Diagnostic[], complete: boolean): void {
    stderr.diagnostics(diagnostics);
    this.note({ diagnostics, complete });
    this.search.diagnostics = this.search.diagnostics.concat(diagnostics);
    this.search.complete &&= complete;
  }

  get status(): ExitStatus {
    if (this.wrongUsage) return EXIT.usage;
    if (this.errors) return EXIT.errors;
    return this.incomplete && !this.has("allow-incomplete") ? EXIT.incomplete : EXIT.fine;
  }
}

function needsValue({ value, optionalValue, many }: CommandOption): boolean {
  return value !== undefined && !optionalValue && !many;
}

function checkValue(written: string, option: CommandOption, value: string | undefined, isInline: boolean): void {
  if (!option.value && value !== undefined) throw new UsageError(`${written} takes no value.`);
  if (needsValue(option) && (value === undefined || (!isInline && value.startsWith("--")))) {
    throw new UsageError(`${written} needs a value: ${written} ${option.choices?.join("|") ?? option.value}`);
  }
  // An unset variable in `--schemas=$FILE` must not read as the bare option.
  if (option.optionalValue && value === "") throw new UsageError(`${written}= needs a value after the "=".`);
  if (option.choices && !option.choices.includes(value ?? "")) {
    throw new UsageError(`${written} is ${listOf(option.choices)}, not ${quote(value ?? "")}.`);
  }
}

export function parseRun(args: readonly string[], options: CommandOptions): Run {
  const config = Object.entries(options).map(([name, option]) => [
    name,
    { type: needsValue(option) ? "string" : "boolean", ...(option.short && { short: option.short }) },
  ]);
  const { tokens } = parseArgs({ args: [...args], options: Object.fromEntries(config), strict: false, tokens: true });
  const positionals: string[] = [];
  const given: { name: string; value: string }[] = [];
  let collecting: string | undefined;
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (collecting) given.push({ name: collecting, value: token.value });
      else positionals.push(token.value);
    } else if (token.kind === "option") {
      const { name, rawName, value, inlineValue = false } = token;
      const option = ownEntry(options, name);
      if (!option) {
        // The engines write long options with one dash, which reads here as a row of short ones.
        const [written = rawName] = (args[token.index] ?? rawName).split("=");
        const known = Object.keys(options).map((other) => `--${other}`);
        throw new UsageError(`There is no option ${written}.${didYouMean(written, known)}`);
      }
      checkValue(rawName, option, value, inlineValue);
      given.push({ name, value: value ?? "" });
      collecting = option.many ? name : undefined;
    }
  }
  return new Run(positionals, given);
}
