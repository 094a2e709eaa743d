// Colours, and making users' text harmless in a terminal, a CI log or Markdown.
import picocolors from "picocolors";
import stringWidth from "string-width";

/** The ways in which reports mark text. */
export type Style = Readonly<Record<"bold" | "dim" | "red" | "yellow" | "green" | "cyan", (text: string) => string>>;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it must find
const UNPRINTABLE = /[\0-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text as one line that cannot move the cursor, change colours or reverse what follows. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

/** GitHub refuses a comment of more than 65,536 characters. */
export const MAX_COMMENT_LENGTH = 60_000;

/** Users' text as Markdown that shows just that text, and mentions nobody. */
export function markdownCode(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  return `${fence}${space}${printable(text)}${space}${fence}`;
}

/** How many cells of a terminal a printable text takes. */
export function displayWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** What a CI runner obeys in a log: `::` at the start of a line, and `##[` or `##vso[` anywhere. */
const RUNNER_COMMAND = /:(?=:)(?<=^[^\S\n]*:)|#(?=#\w*\[)/gm;

/** Text in which no CI runner finds a command. The escape is also JSON's, so JSON keeps its meaning. */
export function withoutRunnerCommands(text: string): string {
  return text.includes("::") || text.includes("##") ? text.replace(RUNNER_COMMAND, escaped) : text;
}

export function colours(isOn: boolean): Style {
  return isOn ? picocolors.createColors(true) : PLAIN;
}

export const PLAIN: Style = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };
