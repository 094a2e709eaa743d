// Makes trees of `terraform_data` that are valid by construction, so that an engine can plan them.

const WORDS = ["a", "b", "web", "db-1", "Ünï", "x y", 'q"uote', "$${x}", "10"];

/** A small seeded generator (mulberry32). */
export function randomOf(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const TYPES = {
  string: "string",
  number: "number",
  bool: "bool",
  list: "list(string)",
  map: "map(string)",
  object: 'object({ name = string, size = optional(number, 3), zones = optional(list(string), ["z"]) })',
};
const KINDS = Object.keys(TYPES);

/** Gives the files of one tree. `withEnabled` adds OpenTofu's `enabled`. */
export function randomPlan(seed, withEnabled) {
  const random = randomOf(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index));
  const word = () => `"${pick(WORDS).replace('"', '\\"')}"`;

  const constant = (kind) =>
    ({
      string: word,
      number: () => String(below(4)),
      bool: () => pick(["true", "false"]),
      list: () => `[${some(3, word).join(", ")}]`,
      map: () => `{ ${some(3, (index) => `k${index} = ${word()}`).join(", ")} }`,
      object: () => `{ name = ${word()}${pick(["", ', size = "2"', ", size = null", ', zones = ["p", "q"]'])} }`,
    })[kind]();

  /** `names` are the references at hand, each with its kind. Those of the kind "late" are unknown or sensitive strings. */
  function known(kind, names, depth = 2) {
    const inner = (other) => known(other, names, depth - 1);
    const fitting = names.filter((name) => name.kind === kind);
    if (fitting.length > 0 && (depth === 0 || random() < 0.45)) return pick(fitting).text;
    if (depth === 0 || kind === "object") return kind === "list" ? `compact(${constant(kind)})` : constant(kind);
    const object = names.find((name) => name.kind === "object" && name.text.startsWith("var."))?.text;
    const forms = {
      string: [
        () => `"\${${inner("string")}}-\${${inner("number")}}"`,
        () => `upper(${inner("string")})`,
        () => `join("/", ${inner("list")})`,
        () => `lookup(${inner("map")}, "k1", "none")`,
        () => `try((${inner("list")})[1], "short")`,
        () => (object ? `${object}.name` : "terraform.workspace"),
        () => "path.module",
      ],
      number: [
        () => `length(${inner("list")}) % 4`,
        () => (object ? `${object}.size` : `min(2, ${inner("number")} + 1)`),
      ],
      bool: [
        () => `${inner("string")} == ${inner("string")}`,
        () => `${inner("number")} > 1`,
        () => `can((${inner("map")})["k0"])`,
      ],
      list: [
        () => `[for item in ${inner("list")} : "\${item}!" if item != "a"]`,
        () => `keys(${inner("map")})`,
        () => `concat(${inner("list")}, [${inner("string")}])`,
        () => (object ? `${object}.zones` : `distinct(${inner("list")})`),
      ],
      map: [
        () => `merge(${inner("map")}, { extra = ${inner("string")} })`,
        () => `{ for index, item in ${inner("list")} : "i\${index}" => item }`,
      ],
    }[kind];
    return `(${random() < 0.2 ? `${inner("bool")} ? ${inner(kind)} : ${inner(kind)}` : pick(forms)()})`;
  }

  function late(names) {
    const text = pick(names.filter((name) => name.kind === "late"))?.text ?? word();
    return pick([text, `"pre-\${${text}}"`, `try(${text}, "caught")`, `lower(${text})`, `"x/\${${text}}" != null`]);
  }

  function mixed(names) {
    const part = () => (random() < 0.35 ? late(names) : known(pick(KINDS), names));
    return pick([part, () => `{ one = ${part()}, two = [${part()}, ${part()}] }`])();
  }

  /** The argument that repeats a block, the names that it adds, and how to reach the instances from outside. */
  function repetition(names) {
    const each = ["each.key", "each.value"].map((text) => ({ kind: "string", text }));
    const all = (block, attribute) => `[for item in ${block} : item.${attribute}]`;
    const forms = [
      () => ({ line: "", names: [] }),
      () => ({
        line: `count = min(3, ${known("number", names)})`,
        names: [{ kind: "number", text: "count.index" }],
        all: (block, attribute) => `${block}[*].${attribute}`,
      }),
      () => ({ line: `for_each = toset(${known("list", names, 1)})`, names: each, all }),
      () => ({ line: `for_each = ${known("map", names, 1)}`, names: each, all }),
    ];
    const enabled = () => ({
      line: `lifecycle {\n    enabled = ${known("bool", names)}\n  }`,
      names: [],
      all: (block, attribute) => `${block}[*].${attribute}`,
    });
    return pick(withEnabled ? [...forms, enabled] : forms)();
  }

  function expose(names, block, repeat, attribute, kind) {
    if (!repeat.all) names.push({ kind, text: `${block}.${attribute}` });
    else if (kind === "string") names.push({ kind: "list", text: repeat.all(block, attribute) });
    else names.push({ kind, text: `join(",", ${repeat.all(block, attribute)})` });
  }

  const files = {};

  function writeModule(folder, depth) {
    const lines = [];
    const names = [];
    const variables = KINDS.filter(() => random() < 0.6).map((kind) => ({ kind, hasDefault: random() < 0.6 }));
    for (const variable of variables) {
      const { kind, hasDefault } = variable;
      variable.takesNull = hasDefault && random() < 0.4;
      const fallback = hasDefault ? `  default = ${constant(kind)}\n` : "";
      const nullable = variable.takesNull ? "  nullable = false\n" : "";
      lines.push(`variable "${kind}_in" {\n  type = ${TYPES[kind]}\n${fallback}${nullable}}`);
      names.push({ kind, text: `var.${kind}_in` });
    }
    lines.push(`variable "late" {\n  type = string\n  default = "hush"\n  sensitive = ${random() < 0.3}\n}`);
    names.push({ kind: "late", text: "var.late" });

    for (let index = 0; index < 6; index++) {
      const repeat = repetition(names);
      const inside = [...names, ...repeat.names];
      if (index % 3 === 0) {
        const kind = pick(KINDS);
        lines.push(`locals {\n  l${index} = ${known(kind, names)}\n}`);
        names.push({ kind, text: `local.l${index}` });
      } else if (depth > 0 && random() < 0.5) {
        const given = writeModule(`${folder}m${index}/`, depth - 1)
          .filter(({ hasDefault }) => !hasDefault || random() < 0.6)
          .map(
            ({ kind, takesNull }) => `  ${kind}_in = ${takesNull && random() < 0.5 ? "null" : known(kind, inside)}\n`,
          );
        const body = `  source = "./m${index}"\n  ${repeat.line}\n${given.join("")}  late = ${late(inside)}\n`;
        lines.push(`module "m${index}" {\n${body}}`);
        expose(names, `module.m${index}`, repeat, "text", "string");
        expose(names, `module.m${index}`, repeat, "late", "late");
      } else {
        const body = `  ${repeat.line}\n  input = ${mixed(inside)}\n  triggers_replace = ${known("string", inside)}\n`;
        lines.push(`resource "terraform_data" "r${index}" {\n${body}}`);
        expose(names, `terraform_data.r${index}`, repeat, "triggers_replace", "string");
        expose(names, `terraform_data.r${index}`, repeat, "id", "late");
      }
    }
    lines.push(`output "text" {\n  value = ${known("string", names)}\n}`);
    lines.push(
      `output "late" {\n  value = tostring(${late(names)})\n  sensitive = ${folder === "" || random() < 0.2}\n}`,
    );
    files[`${folder}main.tf`] = `${lines.join("\n")}\n`;
    return variables;
  }

  const inputs = writeModule("", 2).filter(({ hasDefault }) => !hasDefault || random() < 0.5);
  files["terraform.tfvars"] = inputs.map(({ kind }) => `${kind}_in = ${constant(kind)}\n`).join("");
  return files;
}
