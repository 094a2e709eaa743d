import { posix, win32 } from "node:path";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { evaluate, type Scope } from "../../hcl/evaluation/evaluate.js";
import type { Attribute } from "../../hcl/syntax.js";
import { didYouMean, listOf, quote } from "../../util/wording.js";
import { Globs } from "./globs.js";

/** A string of the project file, and where it stands. */
export interface TextSetting {
  readonly text: string;
  readonly range: Range;
}

/** Its `text` is normalised. */
interface PathSetting extends TextSetting {
  readonly written: string;
}

/** Reads the arguments of a project file. What is wrong is reported, and left out. */
export class SettingReader {
  constructor(
    private readonly report: Report,
    private readonly scope?: Scope,
  ) {}

  refuse(range: Range, detail: string): undefined {
    this.report("invalid-project-setting", range, detail);
  }

  text(attribute: Attribute | undefined): TextSetting | undefined {
    if (!attribute) return undefined;
    const { name, expression } = attribute;
    const value = evaluate(expression, this.scope, this.report);
    if (value.kind === "string") return { text: value.value, range: expression };
    return value.kind === "unknown" ? undefined : this.refuse(expression, `Set ${quote(name)} to a string in quotes.`);
  }

  choice<T extends string>(attribute: Attribute | undefined, choices: readonly T[]): T | undefined {
    const written = this.text(attribute);
    if (!attribute || !written) return undefined;
    const advice = `Set ${quote(attribute.name)} to ${listOf(choices)}.${didYouMean(written.text, choices)}`;
    return choices.find((choice) => choice === written.text) ?? this.refuse(written.range, advice);
  }

  texts(attribute: Attribute | undefined): TextSetting[] {
    if (!attribute) return [];
    const { name, expression } = attribute;
    const value = evaluate(expression, this.scope, this.report);
    const advice = `Set ${quote(name)} to a list of strings, such as ["a", "b"].`;
    if (!("items" in value)) {
      if (value.kind !== "unknown") this.refuse(expression, advice);
      return [];
    }
    return value.items.flatMap((item, index) => {
      const range = (expression.kind === "tuple" && expression.items[index]) || expression;
      return item.kind === "string" ? [{ text: item.value, range }] : (this.refuse(range, advice) ?? []);
    });
  }

  path({ text, range }: TextSetting): PathSetting | undefined {
    if (text === "") return this.refuse(range, 'A path cannot be empty. Write "." for the folder of this file.');
    if (win32.isAbsolute(text)) return this.refuse(range, "Write a path that starts at the folder of this file.");
    if (text.startsWith("!"))
      return this.refuse(range, 'A pattern cannot be negated with "!". List what it should fit.');
    return { text: posix.normalize(text).replace(/\/$/, ""), written: text, range };
  }

  paths(attribute: Attribute | undefined): PathSetting[] {
    return this.texts(attribute).flatMap((item) => this.path(item) ?? []);
  }

  globs(attribute: Attribute | undefined, directory: string): Globs {
    const patterns = this.paths(attribute).map(({ text }) => text);
    return new Globs(directory, patterns);
  }
}
