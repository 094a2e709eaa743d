import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { ENTRY_POINTS } from "../../scripts/build/shared.js";
import { CODES } from "../../src/diagnostics/codes.js";
import { tempTree } from "../support/folders.js";
import { run, tftree } from "../support/programs.js";
import { tempRegistry } from "../support/registry.js";
import { alignedTable } from "../support/tables.js";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];
const read = (path) => readFileSync(path, "utf8");
const blocks = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm")), ([, code]) => code);

test("docs/diagnostics.md lists every code", async () => {
  const [introduction] = read("docs/diagnostics.md").split(/^## Errors/m);
  const table = (wanted) => {
    const codes = Object.entries(CODES).filter(([, [severity]]) => severity === wanted);
    return alignedTable(["Code", "Summary"], codes.map(([code, [, summary]]) => [`\`${code}\``, summary]).sort());
  };
  const page = `${introduction}## Errors\n\n${table("error")}\n## Warnings\n\n${table("warning")}`;
  await expect(page).toMatchFileSnapshot(resolve("docs/diagnostics.md"));
});

test("every code is reported somewhere", () => {
  const source = glob
    .sync("src/**/*.ts", { ignore: ["src/diagnostics/codes.ts"] })
    .map(read)
    .join("\n");
  expect(Object.keys(CODES).filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const anchorsOf = (path) =>
    Array.from(read(path).matchAll(/^#+ (.*)$/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const dead = Array.from(read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)).filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test.each(["README.md", "docs/providers.md", "docs/values.md"])("%s shows what its commands print", async (page) => {
  const sessions = blocks(page, "console").flatMap((text) => text.split(/^\$ /m).slice(1));
  expect(sessions.length).toBeGreaterThan(0);
  for (const session of sessions) {
    const [command, ...output] = session.trimEnd().split("\n");
    expect((await tftree(command.split(" ").slice(1))).stdout.trimEnd()).toBe(output.join("\n"));
  }
});

// Each example runs in a repository whose infra/prod is testdata/example, with a loopback registry in place of the
// real ones. A comment after console.log is its output.
const examples = PAGES.flatMap((page) =>
  blocks(page, "js").map((code, index) => ({ name: `${page} #${index + 1}`, code })),
);

const released = glob.sync("testdata/released/**/*.js").map((name) => ({ name, code: read(name) }));

test.each([...examples, ...released])("the example $name runs", async ({ code }) => {
  const cwd = tempTree({ "example.mjs": code, "node_modules/tftree": { link: resolve() } });
  cpSync("testdata/example", join(cwd, "infra/prod"), { recursive: true });
  if (code.includes("testdata/example")) cpSync("testdata/example", join(cwd, "testdata/example"), { recursive: true });
  const setUp =
    "git init -q -b main && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m start";
  await run("sh", ["-c", setUp], { cwd });
  const registry = await tempRegistry();
  registry.addProvider("hashicorp/aws", "5.31.0").addProvider("hashicorp/random", "3.6.0");
  registry.addModule("acme/net/aws", "1.0.0", { "main.tf": "" });
  const env = { HOME: cwd, ...registry.env };
  const { status, stdout, stderr } = await run(process.execPath, ["example.mjs"], { cwd, env });
  expect([status, stderr]).toEqual([0, ""]);
  for (const [, printed] of code.matchAll(/console\.log\(.*\); \/\/ (.*)/g))
    expect(stdout.split("\n")).toContain(printed);
});

test.each(Object.values(ENTRY_POINTS))("each export of %s has a doc comment", (entry) => {
  const source = glob.sync("src/**/*.ts").map(read).join("\n");
  const namesIn = (path) =>
    [
      ...Array.from(read(path).matchAll(/^export (?:type )?\{([^}]*)\}/gm), ([, list]) =>
        list.replace(/ as \w+/g, "").match(/\b(?!type\b)\w+/g),
      ),
      ...Array.from(read(path).matchAll(/^export (?:async )?\w+ (\w+)/gm), ([, name]) => name),
      ...Array.from(read(path).matchAll(/^export \* from "(.*)\.js"/gm), ([, file]) =>
        namesIn(join(dirname(path), `${file}.ts`)),
      ),
    ].flat();
  const names = namesIn(entry);
  expect(names.length).toBeGreaterThan(5);
  expect(
    names.filter((name) => !new RegExp(`\\*/\\nexport (?:async |declare abstract )?\\w+\\*? ${name}\\b`).test(source)),
  ).toEqual([]);
});
