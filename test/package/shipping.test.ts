import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { tempTree, writeTree } from "../support/folders.js";
import { exec, tool } from "./support.js";

const consumer = inject("consumer");

const OFFLINE = {
  providers: ["bücher.example/x/a"],
  suggests: true,
  checked: true,
  roots: ["/repo/live"],
  values: ["ab", 1, 2, "10.0.0.5", "66ddcd97cfdeabb2f6fb8a999b4bc76f", "w6k="],
};
const ONLINE = { problems: [], locked: ["registry.terraform.io/hashicorp/null"] };

const ENTRIES = { tftree: "tftree", install: "tftree/install", plugins: "tftree/plugins", testing: "tftree/testing" };
const each = (line) => Object.entries(ENTRIES).map(line).join("\n");
const USE_ALL = `
  useOnline(tftree, install, plugins, testing).then((online) =>
    console.log(JSON.stringify({ offline: useOffline(tftree), online })));`;

const asCommonJs = (file) =>
  buildSync({ entryPoints: [join(consumer, file)], format: "cjs", write: false }).outputFiles[0].text;

beforeAll(() => {
  cpSync("test/package/programs", consumer, { recursive: true });
  writeTree(consumer, {
    "offline.cjs": asCommonJs("offline.js"),
    "online.cjs": asCommonJs("online.js"),
    "imports.js": `${each(([name, id]) => `import * as ${name} from "${id}";`)}
      import { useOffline } from "./offline.js";
      import { useOnline } from "./online.js";
      ${USE_ALL}`,
    "requires.cjs": `${each(([name, id]) => `const ${name} = require("${id}");`)}
      const { useOffline } = require("./offline.cjs");
      const { useOnline } = require("./online.cjs");
      ${USE_ALL}`,
  });
});

function expectWorking(program, cwd) {
  expect(JSON.parse(exec(process.execPath, [program], cwd))).toEqual({ offline: OFFLINE, online: ONLINE });
}

function bundle(contents, options) {
  const stdin = { contents, resolveDir: consumer };
  const { outputFiles, warnings } = buildSync({ stdin, bundle: true, write: false, logLevel: "silent", ...options });
  expect(warnings.map(({ text }) => text)).toEqual([]);
  return outputFiles[0].text;
}

test.each(["imports.js", "requires.cjs"])("Node runs %s", (program) => expectWorking(program, consumer));

test("import and require give the same classes", () => {
  const script = 'import("tftree").then(({ Loader }) => console.log(Loader === require("tftree").Loader))';
  expect(exec(process.execPath, ["--input-type=commonjs", "--eval", script], consumer)).toBe("true\n");
});

/** The banner that the manual gives. */
const FOR_COMMONJS_PACKAGES = {
  js: 'const require = (await import("node:module")).createRequire(import.meta.url);',
};

test.each([
  ["imports.js", "cjs", "bundle.cjs", undefined],
  ["imports.js", "esm", "bundle.mjs", FOR_COMMONJS_PACKAGES],
  ["requires.cjs", "cjs", "bundle.cjs", undefined],
])("esbuild bundles %s as %s, to run away from node_modules", (program, format, file, banner) => {
  expectWorking(file, tempTree({ [file]: bundle(`import "./${program}";`, { platform: "node", format, banner }) }));
});

test("an ES module bundle of the main entry point needs no banner", () => {
  const program = `import * as tftree from "tftree";
    import { useOffline } from "./offline.js";
    console.log(JSON.stringify(useOffline(tftree)));`;
  const folder = tempTree({ "bundle.mjs": bundle(program, { platform: "node", format: "esm" }) });
  expect(JSON.parse(exec(process.execPath, ["bundle.mjs"], folder))).toEqual(OFFLINE);
});

test.each([
  ["imports.js", "index.js"],
  ["requires.cjs", "index.cjs"],
])("ncc bundles %s, to run away from node_modules", (program, file) => {
  const folder = tempTree({});
  exec(tool("ncc"), ["build", program, "--no-cache", "--out", folder], consumer);
  expectWorking(file, folder);
});

test("in a bundle, the hcl2json export says that it needs its package", () => {
  const program = `import { exportHcl2json, loadConfig } from "tftree";
    exportHcl2json(loadConfig(".").config).then((result) => console.log(JSON.stringify(result)), console.log);`;
  const folder = tempTree({ "bundle.cjs": bundle(program, { platform: "node" }), "main.tf": "locals {}" });
  expect(exec(process.execPath, ["bundle.cjs"], folder)).toMatch(/@cdktf\/hcl2json.*bundle|bundle.*@cdktf\/hcl2json/);
});

test("Jest requires it with no settings", () => {
  writeTree(consumer, {
    "jest/package.json": "{}",
    "jest/all.test.js": `${each(([name, id]) => `const ${name} = require("${id}");`)}
      test("offline", () => expect(require("../offline.cjs").useOffline(tftree)).toEqual(${JSON.stringify(OFFLINE)}));
      test("online", async () => {
        const result = await require("../online.cjs").useOnline(tftree, install, plugins, testing);
        expect(result).toEqual(${JSON.stringify(ONLINE)});
      }, 60000);`,
  });
  const { numPassedTests } = JSON.parse(exec(tool("jest"), ["--json"], join(consumer, "jest")));
  expect(numPassedTests).toBe(2);
});

test("a browser loads a tree from memory, with no polyfill or alias", async () => {
  const program = `import * as tftree from "tftree";
    import { useOffline } from "./offline.js";
    document.body.textContent = JSON.stringify(useOffline(tftree));`;
  const files = new Map([
    ["/", ["text/html", '<meta charset="utf-8"><body><script type="module" src="/bundle.js"></script>']],
    ["/bundle.js", ["text/javascript", bundle(program, { platform: "browser", format: "esm" })]],
  ]);
  const server = createServer(({ url }, response) => {
    const [type, body] = files.get(url) ?? ["text/plain", ""];
    response.writeHead(200, { "content-type": type }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const executablePath = process.env.CHROMIUM ?? exec("which", ["chromium"]).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close().then(() => server.close()));

  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", ({ stack }) => errors.push(stack));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  expect(errors).toEqual([]);
  expect(JSON.parse(await page.textContent("body"))).toEqual(OFFLINE);
});

test.each(["browser", "node"])("a bundle for %s that only parses is small", (platform) => {
  const program = `import { parseBody, Source } from "tftree";
    console.log(parseBody(new Source("a.tf", "a = 1")).attributes.length);`;
  const text = bundle(program, { platform, minify: true });
  expect(text.length).toBeLessThan(64 * 1024);
  expect(exec(process.execPath, ["--eval", text])).toBe("1\n");
});

test("loading a plain root loads no package but semver, and none of the parts that wait for their first use", () => {
  const script = `import { createRequire } from "node:module";
    import { loadConfig } from "tftree";
    loadConfig(process.argv[1]);
    console.log(Object.keys(createRequire(import.meta.url).cache).join("\\n"));`;
  const loaded = exec(
    process.execPath,
    ["--input-type=module", "--eval", script, resolve("testdata/example")],
    consumer,
  );
  expect(loaded).toMatch(/dist.core-/);
  expect(loaded).not.toMatch(/node_modules.(?!tftree|semver)\w|later/);
});
