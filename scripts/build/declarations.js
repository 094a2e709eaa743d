// Keeps only the declarations that a user can import, and those that they name. tsc has no API for that, but it writes
// each statement of a declaration file from the start of a line.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path/posix";

const STATEMENT = /^(?:\/\*\*[\s\S]*?\*\/\n)?(?:import|export|declare|interface|type) .*\n(?:[ }\])>].*\n)*/gm;
const DECLARATION = /^(export )?(?:declare )?(?:abstract )?(?:function|class|const|interface|type) (\w+)/m;
const LINK = /^(import|export) (type )?(?:\{(.*)\}|\*(?: as \w+)?) from "(\..*)\.js"/m;
/** A type, or a value whose type is taken. A property such as `check` must not bring in the function of that name. */
const NAMED = /(?<![.\w])[A-Z]\w*|(?<=typeof )\w+/g;

/** The declarations of one file by name, and its `import` and `export … from` statements. */
function parse(path) {
  const file = { declarations: [], links: [], stars: [], kept: new Set(), imported: new Set() };
  for (const [text] of readFileSync(path, "utf8").matchAll(STATEMENT)) {
    const [, kind, type = "", list, target] = LINK.exec(text) ?? [];
    const from = target && `${join(dirname(path), target)}.d.ts`;
    const [, exported, name] = DECLARATION.exec(text) ?? [];
    if (!kind && name) file.declarations.push({ name, text, isExported: Boolean(exported) });
    else if (kind && list === undefined) file.stars.push({ from, text });
    for (const [, own, original, local = original] of list?.matchAll(/(type )?(\w+)(?: as (\w+))?/g) ?? [])
      file.links.push({ kind, type: own ?? type, original, local, from });
  }
  return file;
}

/** Copies from the folder `all` to `shipped` what the entry files export. */
export function shipDeclarations(entries, all, shipped) {
  const files = new Map();
  const fileAt = (path) => files.get(path) ?? files.set(path, parse(path)).get(path);
  const specifier = (path, target) => `./${relative(dirname(path), target).replace(/\.d\.ts$/, ".js")}`;

  /** Keeps what a name means in a file, and gives the file that declares it and its name there. */
  function keep(path, name) {
    const file = fileAt(path);
    const own = file.declarations.filter((declaration) => declaration.name === name);
    if (own.length === 0) {
      const link = file.links.find(({ local }) => local === name);
      if (link) return keep(link.from, link.original);
      return file.stars.reduce((found, { from }) => found ?? keep(from, name), undefined);
    }
    for (const { text } of own.filter((declaration) => !file.kept.has(declaration.text))) {
      file.kept.add(text);
      const code = text.replace(/\/\*\*[\s\S]*?\*\//g, "");
      for (const [, target, inner] of code.matchAll(/import\("(\..*?)\.js"\)\.(\w+)/g))
        keep(`${join(dirname(path), target)}.d.ts`, inner);
      for (const [used] of code.matchAll(NAMED)) {
        const link = file.links.find(({ kind, local }) => kind === "import" && local === used);
        if (link) keepLink(path, link);
        else if (file.declarations.some((other) => other.name === used)) keep(path, used);
      }
    }
    return [path, name];
  }

  function keepLink(path, { kind, type, original, local, from }) {
    const [target, name] = keep(from, original);
    const names = name === local ? name : `${name} as ${local}`;
    fileAt(path).imported.add(`${kind} { ${type}${names} } from "${specifier(path, target)}";\n`);
  }

  function keepExports(path) {
    const { declarations, links, stars, imported } = fileAt(path);
    for (const { name, isExported } of declarations) if (isExported) keep(path, name);
    for (const link of links) if (link.kind === "export") keepLink(path, link);
    for (const { from, text } of stars) {
      imported.add(text);
      keepExports(from);
    }
  }

  for (const entry of entries) keepExports(entry);
  for (const [path, { declarations, kept, imported }] of files) {
    if (kept.size + imported.size === 0) continue;
    const destination = join(shipped, relative(all, path));
    const texts = declarations.map(({ text }) => text).filter((text) => kept.has(text));
    mkdirSync(dirname(destination), { recursive: true });
    // Without the last line, even what is not exported would be.
    writeFileSync(destination, [...imported, ...texts, "export {};\n"].join(""));
  }
}
