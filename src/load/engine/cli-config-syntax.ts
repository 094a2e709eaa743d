import { skipFiller } from "../../hcl/native/characters.js";

// The CLI configuration is HCL 1, which allows much that HCL 2 refuses: quoted keys, blocks for objects, literal "${".

/** A scalar as text, a list, or an object. `a "b" { … }` reads as `a = { b = { … } }`. */
export type CliSetting = string | readonly CliSetting[] | { readonly members: readonly CliMember[] };
export type CliMember = readonly [key: string, value: CliSetting];

/** Says where, and never what stands there, which may be a token. */
export class SettingsSyntaxError {
  constructor(
    readonly offset: number,
    readonly expected: string,
  ) {}
}

const WORD = /[\p{L}\p{N}_.+-]+/uy;
const STRING = /"(?:\$\{[^}\n]*\}|\$(?!\{)|[^"$\\\n]|\\[^\n])*"/y;
const HEREDOC = /<<-?(\w+)\r?\n(.*?)^[ \t]*\1\r?$/msy;
const BARE_VALUE = /^(true|false|null|[-+.]?\d.*)$/;
const ESCAPE = /\$\{[^}]*\}|\\(?:u([\da-f]{4})|(.))/gi;
const ESCAPES = new Map(Object.entries({ n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\", "/": "/" }));
const MAX_DEPTH = 50;

class Parser {
  private offset = 0;

  constructor(private readonly text: string) {}

  /** file = "{" members "}" | members */
  file(): CliMember[] {
    const members = this.accept("{") ? this.members("}", 0) : this.members("", 0);
    return this.peek() === "" ? members : this.fail("the end of the file");
  }

  /** members = (member ","?)* */
  private members(end: string, depth: number): CliMember[] {
    const members: CliMember[] = [];
    while (!this.accept(end)) {
      members.push(this.member(depth));
      this.accept(",");
    }
    return members;
  }

  /** member = key (("=" | ":") value | object | member) */
  private member(depth: number): CliMember {
    const key = this.string() ?? this.match(WORD)?.[0] ?? this.fail("a name or a closing brace");
    if (this.accept("=") || this.accept(":") || this.peek() === "{") return [key, this.value(depth + 1)];
    if (depth > MAX_DEPTH || !/["\w]/.test(this.peek())) this.fail("an equals sign or an opening brace");
    const labelled = this.member(depth + 1);
    return typeof labelled[1] === "string" ? this.fail("a block") : [key, { members: [labelled] }];
  }

  /** value = object | "[" (value ","?)* "]" | string | heredoc | number | bool */
  private value(depth: number): CliSetting {
    if (depth > MAX_DEPTH) this.fail("less nesting");
    if (this.accept("{")) return { members: this.members("}", depth) };
    if (this.accept("[")) {
      const items: CliSetting[] = [];
      for (; !this.accept("]"); this.accept(",")) items.push(this.value(depth + 1));
      return items;
    }
    const text = this.string() ?? this.match(HEREDOC)?.[2];
    if (text !== undefined) return text;
    const word = this.match(WORD)?.[0] ?? "";
    if (!BARE_VALUE.test(word)) this.fail("a value in double quotes");
    return word === "null" ? "" : word;
  }

  private string(): string | undefined {
    return this.match(STRING)?.[0]
      .slice(1, -1)
      .replace(ESCAPE, (whole, hex?: string, letter?: string) => {
        if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
        return letter === undefined ? whole : (ESCAPES.get(letter) ?? this.fail("a doubled backslash"));
      });
  }

  private peek(): string {
    this.offset = skipFiller(this.text, this.offset);
    return this.text.charAt(this.offset);
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.offset += character.length;
    return true;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    this.peek();
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match;
  }

  private fail(expected: string): never {
    throw new SettingsSyntaxError(this.offset, expected);
  }
}

/** Parses HCL 1 or JSON, whatever the file's name. */
export function parseSettings(text: string): CliSetting | SettingsSyntaxError {
  try {
    return { members: new Parser(text).file() };
  } catch (thrown) {
    if (thrown instanceof SettingsSyntaxError) return thrown;
    throw thrown;
  }
}

/** The members of an object, or of each object in a list, which is how JSON repeats a block. */
export function membersOf(setting: CliSetting): readonly CliMember[] {
  if (typeof setting === "string") return [];
  return "members" in setting ? setting.members : setting.flatMap(membersOf);
}

/** The values of all members with this key. */
export function settingsAt(setting: CliSetting, key: string): CliSetting[] {
  return membersOf(setting).flatMap(([name, value]) => (name === key ? [value] : []));
}

/** The texts under a key, whether it holds one or a list. */
export function textsAt(setting: CliSetting, key: string): string[] {
  return settingsAt(setting, key)
    .flat()
    .filter((value) => typeof value === "string");
}
