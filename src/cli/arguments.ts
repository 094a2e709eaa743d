import { parseArgs } from "node:util";
import { didYouMean, listOf, quote } from "../util/wording.js";
import { Invocation, type Option, type Options, UsageError } from "./command.js";

function needsValue({ value, optionalValue, many }: Option): boolean {
  return value !== undefined && !optionalValue && !many;
}

function checkValue(written: string, option: Option, value: string | undefined, isInline: boolean): void {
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

export function parseInvocation(args: readonly string[], options: Options): Invocation {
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
      const option = Object.hasOwn(options, name) ? options[name] : undefined;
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
  return new Invocation(positionals, given);
}
