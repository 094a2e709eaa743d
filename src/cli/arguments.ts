import { parseArgs } from "node:util";
import { didYouMean, listOf, quote } from "../diagnostics/wording.js";
import { Invocation, type Options, UsageError } from "./command.js";

export function parseInvocation(args: readonly string[], options: Options): Invocation {
  const config = Object.entries(options).map(([name, { value, optionalValue, short }]) => [
    name,
    { type: value && !optionalValue ? "string" : "boolean", ...(short && { short }) },
  ]);
  const { tokens, positionals } = parseArgs({
    args: [...args],
    options: Object.fromEntries(config),
    strict: false,
    tokens: true,
  });
  const given = tokens.flatMap((token) => {
    if (token.kind !== "option") return [];
    const { name, rawName, value, inlineValue } = token;
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) {
      // The engines write long options with one dash, which reads here as a row of short ones.
      const written = (args[token.index] ?? rawName).split("=")[0] ?? rawName;
      throw new UsageError(
        `There is no option ${written}.${didYouMean(
          written,
          Object.keys(options).map((known) => `--${known}`),
        )}`,
      );
    }
    if (!option.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (option.value && !option.optionalValue && (value === undefined || (!inlineValue && value.startsWith("--")))) {
      throw new UsageError(`${rawName} needs a value: ${rawName} ${option.choices?.join("|") ?? option.value}`);
    }
    if (option.choices && !option.choices.includes(value ?? "")) {
      throw new UsageError(`${rawName} is ${listOf(option.choices)}, not ${quote(value ?? "")}.`);
    }
    return [{ name, value: value ?? "" }];
  });
  return new Invocation(positionals, given);
}
