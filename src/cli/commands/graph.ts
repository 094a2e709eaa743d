import { tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { diagnosticToJson } from "../../reports/diagnostics-json.js";
import { drawGraph } from "../../reports/graph/draw-graph.js";
import { buildGraph, DEFAULT_MAX_NODES } from "../../reports/graph/graph.js";
import { FORMAT_VERSION } from "../../reports/root-json.js";
import { printable } from "../../reports/terminal.js";
import { listOf } from "../../util/wording.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

function wholeNumber(invocation: Invocation, name: string): number | undefined {
  const text = invocation.value(name);
  if (text !== undefined && !/^\d+$/.test(text)) throw new UsageError(`--${name} is a whole number, such as 2.`);
  return text === undefined ? undefined : Number(text);
}

function note(text: string): void {
  stderr.write(`${printable(text)}\n`);
}

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Draws modules, calls and providers with their constraints, one node for each folder. Conflicts are red.",
  options: {
    format: { value: "NAME", choices: ["mermaid", "dot"], description: "The language to write (default: mermaid)" },
    depth: { value: "N", description: "Follow only this many calls from a root" },
    provider: { value: "NAME", description: "Only this provider and the modules that lead to it; may be repeated" },
    "max-nodes": {
      value: "N",
      description: `Join neighbouring folders past this many (default: ${DEFAULT_MAX_NODES})`,
    },
    ...ROOT_OPTIONS,
  },
  examples: ["tftree graph infra/prod", "tftree graph --format dot --provider aws --depth 2 | dot -Tsvg > tree.svg"],
  async run(invocation) {
    const providers = invocation.values("provider");
    const options = {
      depth: wholeNumber(invocation, "depth"),
      maxNodes: wholeNumber(invocation, "max-nodes"),
      providers,
    };
    const roots = await openRoots(invocation);
    const loaded = [...roots];
    const diagnostics = tidyDiagnostics(loaded.flatMap((root) => root.diagnostics));
    const configs = loaded.map(({ config }) => config).filter(({ module }) => module.directory !== "");
    if (invocation.has("json")) {
      stdout.json({
        format_version: FORMAT_VERSION,
        valid: loaded.every(({ valid }) => valid),
        complete: loaded.every(({ complete }) => complete),
        ...buildGraph(configs, { ...options, maxNodes: options.maxNodes ?? Number.POSITIVE_INFINITY }),
        diagnostics: diagnostics.map(diagnosticToJson),
      });
      return roots.verdict.status;
    }
    if (configs.length > 0) {
      const { text, graph, fits } = drawGraph(
        configs,
        invocation.value("format") === "dot" ? "dot" : "mermaid",
        options,
      );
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
    return roots.verdict.status;
  },
};
