import { expect, test } from "vitest";
import { buildGraph, drawGraph, Loader, MemoryFileSystem } from "../../src/index.js";
import { loadFiles } from "../../src/testing/config.js";
import { workspaceOf } from "../workspace/support.js";

const needs = (name, version) => `terraform {\nrequired_providers {\n${name} = { version = "${version}" }\n}\n}\n`;
const call = (name, source) => `module "${name}" { source = ${JSON.stringify(source).replaceAll("%{", "%%{")} }\n`;

const FILES = {
  "main.tf": needs("aws", "~> 6.0") + call("net", "./net") + call("db_a", "./db") + call("db_b", "./db"),
  "net/main.tf": needs("aws", ">= 4.0"),
  "db/main.tf": `resource "random_id" "a" {}\n${call("old", "../old")}`,
  "old/main.tf": needs("aws", "< 5.0"),
};

/** Edges as text, with paths and names in place of ids. */
function edgesOf({ modules, providers, calls, needs }) {
  const names = new Map([...modules, ...providers].map(({ id, path, name }) => [id, path ?? name]));
  return [...calls, ...needs].map(
    (edge) =>
      `${names.get(edge.from)} ${edge.conflict ? "=>" : "->"} ${names.get(edge.to)}: ${edge.names ?? edge.constraints}`,
  );
}

function manyFolders(count, textOf = (_index) => needs("aws", ">= 1.0")) {
  const paths = Array.from({ length: count }, (_, index) => `modules/group${index % 20}/part${index}`);
  return loadFiles({
    "main.tf": paths.map((path, index) => call(`m${index}`, `./${path}`)).join(""),
    ...Object.fromEntries(paths.map((path, index) => [`${path}/main.tf`, textOf(index)])),
  }).config;
}

test("has one node for each folder, and marks only the constraints that clash", () => {
  const graph = buildGraph(loadFiles(FILES).config);
  expect(edgesOf(graph)).toEqual([
    ". -> db: db_a,db_b",
    "db -> old: old",
    ". -> net: net",
    ". => hashicorp/aws: ~> 6.0",
    "old => hashicorp/aws: < 5.0.0",
    "net -> hashicorp/aws: >= 4.0.0",
    "db -> hashicorp/random: ",
  ]);
  expect(graph.providers.map(({ conflicts }) => conflicts)).toEqual([["."], []]);
});

test("depth hides modules, but not their conflicts", () => {
  const graph = buildGraph(loadFiles(FILES).config, { depth: 1 });
  expect(graph.modules.map(({ path, hidden }) => `${path} ${hidden}`)).toEqual([". 0", "db 1", "net 0"]);
  expect(edgesOf(graph)).toContain("db => hashicorp/aws: < 5.0.0");
});

test("a provider keeps the modules that lead to it", () => {
  const graph = buildGraph(loadFiles(FILES).config, { providers: ["random"] });
  expect(edgesOf(graph)).toEqual([". -> db: db_a,db_b", "db -> hashicorp/random: "]);
});

test("roots do not conflict with each other", () => {
  const loader = new Loader({ fileSystem: new MemoryFileSystem(FILES) });
  const configs = ["old", "."].map((folder) => loader.loadConfig(folder).config);
  expect(buildGraph(configs).providers[0].conflicts).toEqual(["."]);
  const apart = loadFiles({ "main.tf": needs("aws", "~> 6.0") }).config;
  expect(buildGraph([apart, configs[0]]).providers).toMatchObject([
    { constraints: ["~> 6.0", "< 5.0.0"], conflicts: [] },
  ]);
});

test("modules that are not loaded, and those of tests, are drawn", () => {
  const { config } = loadFiles({
    "main.tf": call("git", "git::https://me:hunter2@example.com/a.git") + call("gone", "./gone") + call("bad", "?"),
    "tests/main.tftest.hcl": 'run "setup" {\nmodule { source = "./helper" }\n}',
    "helper/main.tf": "",
  });
  const graph = buildGraph(config);
  expect(graph.modules.map(({ path, status }) => `${path} ${status}`)).toEqual([
    ". loaded",
    "git::https://***@example.com/a.git not-installed",
    "gone unreadable",
    "helper loaded",
    "module.bad in . unresolved",
  ]);
  expect(edgesOf(graph)).toContain(". -> helper: test.tests.main.run.setup");
});

test("copies of one installed package are one node", () => {
  const Modules = ["a", "b"].map((Key) => ({ Key, Source: "acme/net/aws", Version: "1.2.0", Dir: `copies/${Key}` }));
  const { config } = loadFiles({
    "main.tf": call("a", "acme/net/aws") + call("b", "acme/net/aws"),
    ".terraform/modules/modules.json": JSON.stringify({ Modules }),
    "copies/a/main.tf": call("inner", "./inner"),
    "copies/b/main.tf": call("inner", "./inner"),
    "copies/a/inner/main.tf": "",
    "copies/b/inner/main.tf": "",
  });
  expect(edgesOf(buildGraph(config))).toEqual([
    ". -> acme/net/aws 1.2.0: a,b",
    "acme/net/aws 1.2.0 -> acme/net/aws 1.2.0/inner: inner",
  ]);
});

test("a large tree is joined up to the limit, and its culprits stay apart", () => {
  const config = manyFolders(600, (index) => needs("aws", { 7: "< 3.0", 500: "> 4.0" }[index] ?? ">= 1.0"));
  const graph = buildGraph(config);
  expect(graph.modules).toHaveLength(100);
  expect(graph.modules.reduce((sum, { folders }) => sum + folders, 0)).toBe(601);
  expect(edgesOf(graph).filter((edge) => edge.includes("=>"))).toEqual([
    "modules/group0/part500 => hashicorp/aws: > 4.0.0",
    "modules/group7/part7 => hashicorp/aws: < 3.0.0",
  ]);
  expect(drawGraph(config, "mermaid", { maxNodes: 1000 }).fits).toBe(false);
});

test("a dense tree is joined further until Mermaid accepts it", () => {
  const later = (index) => Array.from({ length: 89 - index }, (_, step) => index + step + 1).filter((to) => to >= 80);
  const config = manyFolders(90, (index) =>
    index < 80
      ? later(index)
          .map((to) => call(`c${to}`, `../../group${to % 20}/part${to}`))
          .join("")
      : "",
  );
  expect(buildGraph(config).calls.length).toBeGreaterThan(500);
  const { text, fits } = drawGraph(config, "mermaid");
  expect(fits).toBe(true);
  expect(text.match(/-->/g).length).toBeLessThanOrEqual(500);
});

test.each([
  ['a"]; b-->c', "a#34;#93;#59; b-->c", 'a\\"]; b-->c'],
  ["<b>&amp;", "#60;b>#38;amp#59;", "<b>&amp;amp;"],
  ["_a_b **c** $$d$$", "#95;a_b #42;#42;c#42;#42; #36;#36;d#36;#36;", "_a_b **c** $$d$$"],
  ["%%{init} direction TB", "#37;#37;#123;init#125; direction#32;TB", "%%{init} direction TB"],
  ["a\n\x1b", "a#92;u000a#92;u001b", "a\\\\u000a\\\\u001b"],
  ["日本語", "日本語", "日本語"],
])("the folder name %j stays text", (name, mermaid, dot) => {
  const { config } = loadFiles({ "main.tf": call("a", `./${name}`), [`${name}/main.tf`]: "" });
  expect(drawGraph(config, "mermaid").text).toContain(`["${mermaid}"]`);
  expect(drawGraph(config, "dot").text).toContain(`[label="${dot}",`);
});

test("roots are drawn in their order, each unit on its own, and a library module as no root", () => {
  const unit = (more) => `terraform { source = "../source" }\n${more}`;
  const workspace = workspaceOf({
    "a/terragrunt.hcl": unit('dependencies { paths = ["../b"] }'),
    "b/terragrunt.hcl": unit(""),
    "source/main.tf": "",
    "modules/spare/main.tf": "",
  });
  const roots = workspace.entryPoints().map((folder) => workspace.loader.loadConfig(folder));
  const { graph, text } = drawGraph(roots, "dot", { order: workspace.order() });
  expect(graph.modules.map(({ path, root }) => `${path.split("/").at(-1)} ${root}`)).toEqual([
    "a true",
    "b true",
    "spare false",
  ]);
  expect(text).toContain('m0 -> m1 [label="after"');
});
