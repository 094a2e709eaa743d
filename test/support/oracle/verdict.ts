// What a real engine's `plan` says of a root, with a stand-in for every provider. It needs no network and never applies.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { parseBody, Source } from "../../../src/index.js";
import { writeTree } from "../folders.js";
import { run } from "../programs.js";
import { serve } from "./provider.js";

const META = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const HOSTS = { terraform: "registry.terraform.io", tofu: "registry.opentofu.org" };
/** What fails only in a first plan, or only because the stand-in knows so little. */
const NEEDS_STATE = /determined until apply|No value for required|only after apply|isn't known yet/;

const isCode = (path) => /\.(tf|tofu)$/.test(path);
const newShape = () => ({ attributes: new Set(), blocks: new Map() });
const entry = (map, key) => map.get(key) ?? map.set(key, newShape()).get(key);
const blocksIn = (text) => parseBody(new Source("main.tf", text), () => {}).blocks;

function addBody(shape, body, skipped = []) {
  for (const { name } of body.attributes) if (!skipped.includes(name)) shape.attributes.add(name);
  for (const { type, labels, body: inner } of body.blocks) {
    if (type === "dynamic") {
      const nested = entry(shape.blocks, labels[0]);
      for (const content of inner.blocks) addBody(nested, content.body);
    } else if (!skipped.includes(type)) addBody(entry(shape.blocks, type), inner);
  }
}

/** What the files write and read, and the providers that they name. */
function survey(texts) {
  const kinds = { resource: new Map(), data: new Map(), ephemeral: new Map(), action: new Map() };
  const shapes = { ...kinds, provider: newShape(), meta: newShape() };
  const [readable, providers] = [new Set(), new Set()];
  for (const text of texts) {
    for (const [, name] of text.matchAll(/(?<!\b(?:var|local|module))\.([a-z_][a-z0-9_]*)/g)) readable.add(name);
    for (const [, source] of text.matchAll(/source\s*=\s*"(?:[\w.]+\.\w+\/)?([\w-]+\/[\w-]+)"/g)) providers.add(source);
    for (const { type, labels, body } of blocksIn(text).flatMap((top) => [top, ...top.body.blocks])) {
      if (type in kinds && labels.length === 2) {
        const bodies = type === "action" ? body.blocks.map((config) => config.body) : [body];
        const shape = entry(shapes[type], labels[0]);
        for (const own of bodies) addBody(shape, own, META);
      } else if (type === "provider") addBody(shapes.provider, body, [...META, "alias", "version"]);
      else if (type === "provider_meta") addBody(shapes.meta, body);
      else continue;
      providers.add(`hashicorp/${labels[0]?.split("_")[0]}`);
    }
  }
  return { shapes, readable: [...readable].filter((name: string) => !META.includes(name)), providers: [...providers] };
}

/** Drops the backend, and has the data sources read at apply, so that they are unknown. */
function prepared(text) {
  const edits = [];
  for (const block of blocksIn(text)) {
    for (const inner of block.type === "terraform" ? block.body.blocks : []) {
      if (inner.type === "backend" || inner.type === "cloud") edits.push([inner.start, inner.end, ""]);
    }
    if (block.type !== "data" || block.labels[0] === "terraform_remote_state") continue;
    const listed = block.body.attributes.find(({ name }) => name === "depends_on")?.expression;
    const open = text.indexOf("{", block.labelRanges.at(-1)?.end) + 1;
    if (listed?.kind === "tuple") edits.push([listed.start + 1, listed.start + 1, "terraform_data.oracle,"]);
    else if (!listed) {
      edits.push([open, block.end - 1, `\ndepends_on = [terraform_data.oracle]\n${text.slice(open, block.end - 1)}\n`]);
    }
  }
  return edits.reduceRight((all, [start, end, put]) => all.slice(0, start) + put + all.slice(end), text);
}

/**
 * The engine would connect to the backend of a remote state, so the stand-in takes those over too. And it crashes on a
 * data source whose nested blocks have no types, so those become resources.
 */
function forStandIn(files: Record<string, string>) {
  const texts = Object.keys(files).flatMap((path) => (isCode(path) ? files[path] : []));
  const hasBackend = texts.some((text) => /\bbackend\s*=(?!\s*"local")/.test(text));
  const nested = [...survey(texts).shapes.data].flatMap(([type, { blocks }]) => (blocks.size > 0 ? type : []));
  const rewrite = (text) =>
    nested.reduce(
      (all, type) =>
        all.replaceAll(`data "${type}"`, `resource "${type}_data"`).replaceAll(`data.${type}.`, `${type}_data.`),
      hasBackend ? text.replaceAll("terraform_remote_state", "standin_remote_state") : text,
    );
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, isCode(path) ? rewrite(text) : text]));
}

function errorsIn(output) {
  const messages = output.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
  return messages.flatMap(({ diagnostic }) => (diagnostic?.severity === "error" ? diagnostic : []));
}

/**
 * `files` are texts by path, in native syntax and with local modules only. The verdict is "plans", "refuses" with the
 * engine's first `error`, or "unclear" where the engine crashed or needs what a stand-in cannot give.
 */
export async function verdictOf(program, given: Record<string, string>, root = ".") {
  const files = forStandIn(given);
  const scratch = mkdtempSync(join(tmpdir(), "oracle-"));
  const tree = { ...files };
  const paths = Object.keys(files).filter(isCode);
  for (const path of paths) {
    tree[path] = prepared(files[path]);
    if (tree[path].includes("terraform_data.oracle"))
      tree[posix.join(posix.dirname(path), "oracle.tf")] = 'resource "terraform_data" "oracle" {}\n';
  }
  const { shapes, readable, providers } = survey(paths.map((path) => files[path]));
  const socket = join(scratch, "socket");
  const server = await serve(socket, shapes, readable);
  const Addr = { Network: "unix", String: socket };
  const attached = { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true, Addr };
  const reattach = Object.fromEntries(providers.map((name) => [`${HOSTS[program]}/${name}`, attached]));
  const env = { TF_CLI_CONFIG_FILE: "/dev/null", TF_REATTACH_PROVIDERS: JSON.stringify(reattach) };
  const options = { cwd: join(writeTree(join(scratch, "tree"), tree), root), env };
  try {
    const hasCalls = paths.some((path) => /^\s*(module|run) /m.test(files[path]));
    const got = hasCalls && (await run(program, ["get", "-no-color"], options));
    if (got && got.status !== 0) return { verdict: "refuses", error: /Error: (.*)/.exec(got.stderr)?.[1] };
    const plan = await run(program, ["plan", "-json", "-input=false", "-lock=false"], options);
    if (plan.status === 0) return { verdict: "plans" };
    const errors = errorsIn(plan.stdout);
    const first = errors.find(({ summary, detail }) => !NEEDS_STATE.test(`${summary} ${detail}`));
    const { summary, detail, range } = first ??
      errors[0] ?? { summary: /^panic.*/m.exec(plan.stderr)?.[0], detail: plan.stderr };
    return { verdict: first ? "refuses" : "unclear", error: summary, detail, range };
  } finally {
    server.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
