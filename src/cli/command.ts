/** The exit status of the program. */
export const EXIT = { fine: 0, errors: 1, usage: 2, incomplete: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** A mistake on the command line. It is printed as one message. */
export class UsageError extends Error {}

export interface Option {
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

export type Options = Readonly<Record<string, Option>>;

export interface Command {
  /** What follows the command's name: `[DIR...]` */
  readonly usage: string;
  readonly description: string;
  readonly options: Options;
  readonly examples: readonly string[];
  run(invocation: Invocation): ExitStatus | Promise<ExitStatus>;
}

/** The words after a command's name. */
export class Invocation {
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
}
