import { Config } from "../../config/config.js";
import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Root } from "../../load/root.js";
import { buildGraph, DEFAULT_MAX_NODES } from "../../reports/graph/build.js";
import { drawGraph } from "../../reports/graph/formats.js";
import type { GraphRoot } from "../../reports/graph/types.js";
import { reportToJson } from "../../reports/json/common.js";
import type { GraphJson } from "../../reports/json/types.js";
import { printable } from "../../reports/text/terminal.js";
import { listOf } from "../../util/wording.js";
import { stderr, stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { ROOT_OPTIONS } from "../steps/options.js";
import { openRoots } from "../steps/roots.js";

function wholeNumber(run: Run, name: string): number | undefined {
  const text = run.value(name);
  if (text !== undefined && !/^\d+$/.test(text)) throw new UsageError(`--${name} is a whole number, such as 2.`);
  return text === undefined ? undefined : Number(text);
}

function note(text: string): void {
  stderr.write(`${printable(text)}\n`);
}

function withoutTree(root: Root): Root & GraphRoot {
  return { ...root, config: Config.empty(root.engine) };
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws roots in their order, modules, calls and providers with their constraints. Conflicts are red.",
  options: {
    format: { value: "NAME", choices: ["mermaid", "dot"], description: "The language to write (default: mermaid)" },
    roots: { description: "Draw only the roots, and which comes after which" },
    depth: { value: "N", description: "Follow only this many calls from a root" },
    provider: { value: "NAME", description: "Only this provider and the modules that lead to it; may be repeated" },
    "max-nodes": {
      value: "N",
      description: `Join neighbouring folders past this many (default: ${DEFAULT_MAX_NODES})`,
    },
    ...ROOT_OPTIONS,
  },
  examples: [
    "tftree graph infra/prod",
    "tftree graph -r --roots",
    "tftree graph --format dot --provider aws --depth 2 | dot -Tsvg > tree.svg",
  ],
  async execute(run) {
    const providers = run.values("provider");
    const limits = { depth: wholeNumber(run, "depth"), maxNodes: wholeNumber(run, "max-nodes") };
    const onlyRoots = run.has("roots");
    const roots = await openRoots(run, onlyRoots ? "roots" : "every-module");
    const loaded = onlyRoots ? roots.unloaded.map(withoutTree) : [...roots];
    const order = loaded.length > 1 ? roots.workspace.order() : undefined;
    const outcomes = [...loaded, ...loaded.flatMap(({ directory }) => order?.of(directory) ?? [])];
    for (const outcome of outcomes) run.note(outcome);
    const diagnostics = tidyDiagnostics(outcomes.flatMap((outcome) => outcome.diagnostics));
    const drawn = loaded.filter((root) => !root.diagnostics.some(({ code }) => code === "not-a-folder"));
    const options = { ...limits, providers, order };
    if (run.has("json")) {
      const graph = buildGraph(drawn, { ...options, maxNodes: options.maxNodes ?? Number.POSITIVE_INFINITY });
      const complete = run.search.complete && outcomes.every((outcome) => outcome.complete);
      stdout.json(
        reportToJson({ valid: !hasErrors(diagnostics), complete, ...graph }, diagnostics) satisfies GraphJson,
      );
      return;
    }
    if (drawn.length > 0) {
      const { text, graph, fits } = drawGraph(drawn, run.value("format") === "dot" ? "dot" : "mermaid", options);
      stdout.write(text);
      const folders = graph.modules.reduce((sum, node) => sum + node.folders, 0);
      if (folders > graph.modules.length) {
        note(
          `${folders} folders are drawn as ${graph.modules.length} nodes. For more detail pass --provider, or raise --max-nodes.`,
        );
      }
      if (!fits) note("This is past Mermaid's default limits. Pass --format dot, or draw less.");
      if (providers.length > 0 && graph.providers.length === 0) note(`No loaded module needs ${listOf(providers)}.`);
    }
    stderr.diagnostics(diagnostics);
  },
};
