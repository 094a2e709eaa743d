import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { expect, inject, test } from "vitest";
import { writeTree } from "../support/folders.js";

// TypeScript 7 has no compiler API, nor the resolution that "commonjs" projects use. The types checker brings a 5.
const ts = createRequire(resolve("node_modules/@arethetypeswrong/core/package.json"))("typescript");

const consumer = inject("consumer");
const ENTRIES = {
  tftree: "index",
  "tftree/install": "install",
  "tftree/plugins": "plugins",
  "tftree/testing": "testing",
};
const DIST = join(consumer, "node_modules/tftree/dist");

function compile(files, settings) {
  const { options } = ts.convertCompilerOptionsFromJson(
    { strict: true, target: "es2020", types: [], skipDefaultLibCheck: true, ...settings },
    ".",
  );
  return ts.createProgram(files, options);
}

function errorsOf(program) {
  return ts.getPreEmitDiagnostics(program).map(({ file, code, messageText }) => ({
    code,
    text: `${file?.fileName.replace(consumer, "")}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
  }));
}

test.each([
  ["uses.cts", { module: "node16" }],
  ["uses.mts", { module: "node16" }],
  ["uses.ts", { module: "commonjs" }],
  ["uses.ts", { module: "esnext", moduleResolution: "bundler" }],
])("%s compiles with %j and no @types/node", (file, settings) => {
  const exports = Object.keys(ENTRIES).map((entry, index) => `export * as entry${index} from "${entry}";\n`);
  const use = 'import { loadConfig } from "tftree";\nexport const valid: boolean = loadConfig(".").valid;\n';
  const spread = `import type { Attribute } from "tftree";
    // @ts-expect-error A spread does not copy a tree that is built on first use.
    export const lost = (attribute: Attribute) => ({ ...attribute }).expression;`;
  writeTree(consumer, { [file]: exports.join("") + use + spread });
  expect(errorsOf(compile([join(consumer, file)], settings))).toEqual([]);
});

test("the examples of earlier releases need only narrowing and annotations to be strict TypeScript", () => {
  const folder = join(consumer, "released");
  cpSync("testdata/released", folder, { recursive: true });
  const narrowed = (code) => code.replace(/severity: "\w+"/, "$& as const");
  const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
  writeTree(
    folder,
    Object.fromEntries(scripts.map((name) => [`${name}.ts`, narrowed(readFileSync(join(folder, name), "utf8"))])),
  );
  const files = readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith(".ts") ? [join(folder, name)] : [],
  );
  const settings = { module: "nodenext", target: "es2022", skipLibCheck: true, noImplicitAny: false };
  const types = { types: ["node"], typeRoots: [resolve("node_modules/@types")] };
  const errors = errorsOf(compile(files, { ...settings, ...types }));
  expect(errors.filter(({ text }) => !/undefined/.test(text))).toEqual([]);
});

/** The declarations that each entry point exports, by name. */
function publicApi() {
  const paths = Object.values(ENTRIES).map((name) => join(DIST, `${name}.d.ts`));
  const program = compile(paths, { module: "node16" });
  const checker = program.getTypeChecker();
  const target = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const exportsOf = (path) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
  const withMembers = (symbol) =>
    target(symbol).flags & ts.SymbolFlags.ValueModule ? checker.getExportsOfModule(target(symbol)) : symbol;
  const entries = Object.keys(ENTRIES).map((entry, index) => ({
    entry,
    symbols: new Map(
      exportsOf(paths[index])
        .flatMap(withMembers)
        .map((symbol) => [symbol.name, target(symbol)]),
    ),
  }));
  return {
    entries,
    symbolAt: (node) => checker.getSymbolAtLocation(node) && target(checker.getSymbolAtLocation(node)),
  };
}

test("every type that the public API reaches is exported", () => {
  const { entries, symbolAt } = publicApi();
  const exported = new Set(entries.flatMap(({ symbols }) => [...symbols.values()]));
  const reached = new Set(exported);
  // A type that is only extended need not be named.
  const named = new Set();
  const visit = (node) => {
    const name = node.typeName ?? node.qualifier ?? (ts.isExpressionWithTypeArguments(node) && node.expression);
    const symbol = name && symbolAt(name);
    const isOurs = symbol?.declarations?.[0].getSourceFile().fileName.startsWith(DIST);
    if (isOurs && !(symbol.flags & ts.SymbolFlags.TypeParameter)) reached.add(symbol);
    if (!ts.isExpressionWithTypeArguments(node)) named.add(symbol);
    ts.forEachChild(node, visit);
  };
  for (const symbol of reached) symbol.declarations.forEach(visit);
  const missing = [...reached].filter((symbol) => named.has(symbol) && !exported.has(symbol));
  const place = ({ declarations }) => declarations[0].getSourceFile().fileName.replace(`${DIST}/types/`, "");
  expect(missing.map((symbol) => `${place(symbol)} ${symbol.name}`).sort()).toEqual([]);
});

test("the public API is as recorded", async () => {
  const printer = ts.createPrinter({ removeComments: true });
  const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  const sections = publicApi().entries.map(({ entry, symbols }) => {
    const declarations = [...symbols.keys()].sort().flatMap((name) => symbols.get(name).declarations.map(print));
    return `# ${entry}\n\n${declarations.join("\n")}\n`;
  });
  const text = sections.join("\n").replace(/^export (declare )?|^ *private .*\n/gm, "");
  await expect(text).toMatchFileSnapshot(resolve("testdata/public-api.txt"));
});

test("each entry point exports at run time only what its types declare", () => {
  for (const { entry, symbols } of publicApi().entries) {
    const declared = [...symbols].filter(([, symbol]) => symbol.flags & ts.SymbolFlags.Value).map(([name]) => name);
    const exported = Object.keys(createRequire(join(consumer, "any.js"))(entry));
    expect(exported.filter((name) => !declared.includes(name))).toEqual([]);
  }
});
