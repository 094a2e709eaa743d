// Asks an engine's console for the value of every sample expression, and evaluates the same here.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import glob from "fast-glob";
import { standardFunctions } from "../../src/config/scope/tree.js";
import { reportTo } from "../../src/diagnostics/diagnostic.js";
import { Source } from "../../src/diagnostics/source.js";
import { evaluate } from "../../src/hcl/evaluation/evaluate.js";
import { parseExpression } from "../../src/hcl/parse.js";
import { numberText } from "../../src/hcl/values/number.js";
import { STRING, sortedEntries } from "../../src/hcl/values/type.js";
import { markSensitive, stringValue, UNKNOWN, unknownValue } from "../../src/hcl/values/value.js";

export const DATA = resolve("testdata/evaluation");
/** The releases whose answers are recorded. */
const RELEASES = { terraform: "1.15.5", opentofu: "1.11.5" };
export const COMMANDS = { terraform: "terraform", opentofu: "tofu" };

export const EXPRESSIONS = readFileSync(join(DATA, "expressions.txt"), "utf8")
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("#"));

const LOCALS = new Map([
  ["unknown", UNKNOWN],
  ["text", unknownValue(STRING)],
  ["secret", markSensitive(stringValue("hunter2"))],
  ["template", stringValue("${value}")],
]);
const PRELUDE = `resource "terraform_data" "later" {}
locals {
  unknown  = terraform_data.later.output
  text     = tostring(terraform_data.later.id)
  secret   = sensitive("hunter2")
  template = "$\${value}"
}`;

const stat = (path) => statSync(join(DATA, path), { throwIfNoEntry: false });
const files = {
  read: (path) => (stat(path)?.isFile() ? readFileSync(join(DATA, path)) : undefined),
  kind: (path) => stat(path) && (stat(path).isFile() ? "file" : "other"),
  list: (folder, deep) => glob.sync("**", { cwd: join(DATA, folder), dot: true, deep }),
  absolute: (path) => resolve(DATA, path),
};

export function parse(text) {
  return parseExpression(new Source("test.tf", text), (_code, _range, detail) => {
    throw new Error(`${text}: ${detail}`);
  });
}

/** Evaluates with the sample locals and files. */
export function run(text, engine = "terraform", overrides = {}) {
  const diagnostics = [];
  const scope = {
    variable: () => undefined,
    attribute: (root, name) => (root === "local" ? LOCALS.get(name) : undefined),
    functions: standardFunctions({ engine, engineVersion: RELEASES[engine], files }),
    ...overrides,
  };
  return { value: evaluate(parse(text), scope, reportTo(diagnostics)), diagnostics };
}

/** A value as the console shows it, on one line. */
export function show(value) {
  if (value.kind === "unknown") return "(known after apply)";
  if (value.sensitive) return "(sensitive value)";
  if (value.kind === "null") return /any|tuple|object/.test(value.type.kind) ? "null" : `to${value.type.kind}(null)`;
  if (value.kind === "number") return numberText(value);
  if ("value" in value) return JSON.stringify(value.value);
  const inner = value.items
    ? `[${value.items.map((item) => `${show(item)},`).join("")}]`
    : `{${sortedEntries(value.entries)
        .map(([key, item]) => `${JSON.stringify(key)} = ${show(item)}`)
        .join("")}}`;
  return value.element ? `to${value.kind}(${inner})` : inner;
}

const ESCAPES = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Rewrites the console's heredocs and Go strings as JSON strings, and drops its layout. */
function oneLine(printed) {
  const unquote = (text) =>
    text.replace(/\\(x\w{2}|u\w{4}|U\w{8}|.)/g, (_, code) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
  return printed.replace(
    /<<-EOT\n(.*?)\n( *)EOT|"((?:[^"\\]|\\.)*)"| \/\*.*?\*\/|\n */gs,
    (_, lines, indent, quoted) => {
      if (quoted !== undefined) return JSON.stringify(unquote(quoted));
      return lines === undefined
        ? ""
        : JSON.stringify(
            lines
              .split("\n")
              .map((line) => line.slice(indent.length))
              .join("\n"),
          );
    },
  );
}

/** The engine's answer to each expression, or "error". Each is a local value, so that one run answers them all. */
export function askEngine(engine, expressions = EXPRESSIONS) {
  const folder = mkdtempSync(join(tmpdir(), "tftree-console-"));
  try {
    cpSync(join(DATA, "files"), join(folder, "files"), { recursive: true });
    writeFileSync(join(folder, "prelude.tf"), PRELUDE);
    writeFileSync(join(folder, "main.tf"), `locals {\n${expressions.map((text, n) => `e${n} = ${text}\n`).join("")}}`);
    const { stdout, stderr, error } = spawnSync(COMMANDS[engine], ["console", "-no-color"], {
      cwd: folder,
      input: `[${expressions.map((_, n) => `"@@", local.e${n}`).join(", ")}]\n`,
      encoding: "utf8",
      env: { ...process.env, CHECKPOINT_DISABLE: "1" },
      maxBuffer: 1 << 26,
    });
    if (error) throw error;
    const failed = new Set(
      [...stderr.matchAll(/^Error: .*\n\n {2}on main\.tf line (\d+)/gm)].map(([, line]) => line - 2),
    );
    const answers = oneLine(stdout.slice(stdout.indexOf("[\n")))
      .slice(0, -1)
      .split('"@@",')
      .slice(1);
    if (answers.length !== expressions.length) throw new Error(stderr.slice(-3000));
    return Object.fromEntries(expressions.map((text, n) => [text, failed.has(n) ? "error" : answers[n].slice(0, -1)]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
