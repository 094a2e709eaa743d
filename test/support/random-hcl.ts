/** How many inputs a fuzz test tries, and from which seed. For a long run: `FUZZ_RUNS=100000 FUZZ_SEED=7 npm test -- fuzz` */
export const FUZZ_SEED = Number(process.env.FUZZ_SEED ?? 1);
export const fuzzRuns = (short) => Number(process.env.FUZZ_RUNS ?? short);

export class Random {
  constructor(private state: number) {}

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  some(most, make) {
    return Array.from({ length: this.below(most + 1) }, (_, index) => make(index));
  }
}

const NAMES = ["a", "b-c", "_d", "größe", "名前", "in", "if", "x1", "e", "endif"];
const TEXTS = ["a", " ", "$", "%", "$${", "%%{", "é", "🚀", "}", "#", "//", "/*", "~", "'", "$ {"];
const ESCAPES = ["\\n", '\\"', "\\\\", "\\u00e9", "\\U0001F680", "\\t"];
const OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"];
const GAPS = [" ", " ", "", "\t", " /* c */ "];
const OPEN_GAPS = [...GAPS, "\n", " # c\n", " // c\r\n"];

function template(random, depth, texts) {
  const inner = () => template(random, depth - 1, texts);
  const strip = () => random.pick(["", "", "~"]);
  const part = () =>
    random.pick([
      () => `\${${strip()} ${expression(random, depth - 1, true)} ${strip()}}`,
      () => `%{${strip()} if a }${inner()}${random.pick(["", `%{ else }${inner()}`])}%{ endif ${strip()}}`,
      () => `%{ for k, v in a ${strip()}}${inner()}%{ endfor }`,
    ])();
  return random.some(4, () => (depth > 0 && random.below(3) === 0 ? part() : random.pick(texts))).join("");
}

function expression(random, depth, open = false) {
  const gap = () => random.pick(open ? OPEN_GAPS : GAPS);
  const same = () => expression(random, depth - 1, open);
  const inside = () => random.pick(OPEN_GAPS) + expression(random, depth - 1, true) + random.pick(OPEN_GAPS);
  const name = () => random.pick(NAMES);
  const key = () => random.pick([`${name()}`, `"k ${name()}"`, "(a)", "null"]);
  const leaves = [
    () => random.pick(["0", "12", "1.5", "1e3", "2.5E-2", "007", "true", "false", "null"]),
    () => `"${template(random, depth, [...TEXTS, ...ESCAPES])}"`,
    () => name() + random.some(3, () => random.pick([`.${name()}`, "[0]", '["k"]', "[*]", ".*.a", ".0.a"])).join(""),
  ];
  const branches = [
    () => `[${random.some(3, inside).join(",")}]`,
    () =>
      `{${random.some(3, () => `${key()} ${random.pick(["=", ":"])} ${expression(random, depth - 1)}`).join(random.pick([",", "\n", ",\n"]))}}`,
    () => `${random.pick(["f", "provider::a::f"])}(${random.some(2, inside).join(",")})`,
    () => `f(${inside()} ...)`,
    () => `${same()} ${random.pick(OPERATORS)} ${gap()}${same()}`,
    () => `${same()} ?${gap()}${same()} : ${same()}`,
    () => `${random.pick(["-", "!"])}a.b`,
    () => `(${inside()})`,
    () => `a[${inside()}]`,
    () => `[for v in ${inside()} : ${inside()}${random.pick(["", " if a"])}]`,
    () => `{for k, v in ${inside()} : k => ${inside()}${random.pick(["", " ...", " if a"])}}`,
  ];
  return random.pick(depth > 0 ? [...leaves, ...branches] : leaves)();
}

function heredoc(random) {
  const lines = random.some(
    4,
    () => `${random.pick(["", "  ", "    ", "\t"])}${template(random, 1, [...TEXTS, "\\", '"'])}\n`,
  );
  return `<<${random.pick(["", "-"])}END\n${lines.join("")}${random.pick(["", "  "])}END`;
}

/** A well-formed file in native syntax. */
export function randomBody(random, depth = 2) {
  const value = () => (random.below(6) === 0 ? heredoc(random) : expression(random, 3));
  const attributes = random.some(3, (index) => `${random.pick(NAMES)}${index} = ${value()}\n`);
  const block = () => {
    const labels = random.some(2, () => random.pick([' "l"', " m", ' "\\u00e9 $${"']));
    const body = random.pick([() => `\n${randomBody(random, depth - 1)}`, () => "", () => " a = 1 "])();
    return `block${labels.length}${labels.join("")} {${body}}${random.pick(["\n", " # c\n", "\r\n\n"])}`;
  };
  return [...attributes, ...random.some(depth, block)].join("");
}

const INSERTS = [
  ..."{}[]()\"\\$%.,:=?*/#<>-!~&|;'\n\n\r \t01e",
  "${",
  "%{",
  "<<",
  "...",
  "=>",
  "::",
  "for ",
  "END",
  "\u00a0",
  "\ufeff",
  "/*",
];

/** The text after a small edit, or cut short. */
export function mutate(random, text) {
  const characters = [...text];
  const at = random.below(characters.length + 1);
  random.pick([
    () => characters.splice(at, 1 + random.below(3)),
    () => characters.splice(at, 0, random.pick(INSERTS)),
    () => characters.splice(at, 1, random.pick(INSERTS)),
    () => characters.splice(random.below(characters.length), 0, ...characters.slice(at, at + random.below(30))),
    () => characters.splice(at),
  ])();
  return characters.join("");
}
