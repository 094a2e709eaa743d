/** The kinds of block that declare a resource: `resource`, `data` and `ephemeral`. */
export type ResourceMode = "managed" | "data" | "ephemeral";

/** A resource within its module. */
export interface ResourceAddress {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
}

/** `aws_vpc.main`, `data.aws_ami.base` */
export function formatResourceAddress({ mode, type, name }: ResourceAddress): string {
  return mode === "managed" ? `${type}.${name}` : `${mode}.${type}.${name}`;
}

/** The local provider name that a resource type implies: its text up to the first underscore. */
export function providerPrefix(type: string): string {
  const underscore = type.indexOf("_");
  return underscore < 0 ? type : type.slice(0, underscore);
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  "\\": "\\\\",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};
const NEEDS_ESCAPE = /["\\]|[$%](?=\{)|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;

function escapeInKey(character: string): string {
  if (character === "$" || character === "%") return character + character;
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
}

/** The end of an instance's address, as a plan writes it: `[0]`, `["a"]`, or nothing. */
export function formatInstanceKey(key: string | number | undefined): string {
  if (typeof key === "string") return `["${key.replace(NEEDS_ESCAPE, escapeInKey)}"]`;
  return key === undefined ? "" : `[${key}]`;
}
