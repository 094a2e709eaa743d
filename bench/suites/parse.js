// The parser alone, warm, and the cost of importing the library and using it once.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "@cdktf/hcl2json";
import glob from "fast-glob";
import { parseBody, Source } from "../../dist/index.js";
import { repository } from "../generate.js";
import { compare, PROJECT } from "../harness.js";

function expressionsIn({ attributes, blocks }) {
  return [attributes.map(({ expression }) => expression), blocks.map(({ body }) => expressionsIn(body))];
}

async function compareParsers(name, files) {
  const megabytes = files.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0) / 1e6;
  const ours = () => files.map(([path, text]) => parseBody(new Source(path, text), () => {}));
  const theirs = async () => {
    for (const [path, text] of files) await parse(path, text).catch(() => {});
  };
  for (let round = 0; round < 5; round++) ours();
  await parse(...files[0]);
  await compare({
    name: `parse ${name} (${megabytes.toFixed(1)} MB)`,
    target: 30,
    ours: { run: ours },
    peers: [{ label: "@cdktf/hcl2json", run: theirs }],
  });
  await compare({
    name: "  the same, and then asking for the tree of every expression",
    ours: { run: () => ours().map(expressionsIn) },
    peers: [{ label: "@cdktf/hcl2json", run: theirs }],
  });
}

/** Runs statements in a new process, which times them itself. */
function firstUse(statements) {
  const script = `const start = performance.now(); ${statements}; console.log(performance.now() - start); process.exit();`;
  return () =>
    Number(
      execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd: PROJECT, encoding: "utf8" }),
    );
}

export async function run({ folders }) {
  await compareParsers("generated files", [...repository(200)]);
  for (const folder of folders) {
    const paths = glob.sync("**/*.tf", { cwd: folder, absolute: true, followSymbolicLinks: false });
    await compareParsers(
      basename(folder),
      paths.map((path) => [path, readFileSync(path, "utf8")]),
    );
  }
  const small = join(PROJECT, "testdata/example/modules/app");
  const text = JSON.stringify(readFileSync(join(small, "main.tf"), "utf8"));
  await compare({
    name: "import and a first small load",
    target: 8,
    ours: { run: firstUse(`(await import("tftree")).loadConfig(${JSON.stringify(small)})`) },
    peers: [
      { label: "@cdktf/hcl2json", run: firstUse(`await (await import("@cdktf/hcl2json")).parse("main.tf", ${text})`) },
    ],
  });
}
