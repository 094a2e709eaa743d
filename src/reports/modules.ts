import { type ModuleSource, maskSource } from "../addresses/module-source.js";
import { joinSubdirectory } from "../addresses/subdirectory.js";
import type { Config, ModuleStatus } from "../config/config.js";
import { ENGINES, type EngineName } from "../engines/engines.js";
import type { LoadedRoot } from "../load/root.js";
import { moduleReleases } from "../load/root-versions.js";
import { displayPath } from "../util/paths.js";
import { rangeToJson } from "./diagnostics-json.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style } from "./terminal.js";
import { drawTree } from "./tree-text.js";
import type { Use } from "./version-tally.js";

type Called = Pick<Config, "version" | "versionConstraints" | "callRange"> & {
  readonly source: Pick<ModuleSource, "kind" | "normalized"> | undefined;
};

/** Where a node comes from. The root module has a source only in a Terragrunt unit. */
function calledAs(node: Config, { config, workingFolder: { source } }: LoadedRoot): Called {
  if (node !== config || !source) return node;
  const { request, subdirectory, version } = source;
  const normalized = joinSubdirectory(request.source.normalized, subdirectory);
  return {
    source: { kind: request.source.kind, normalized },
    version,
    versionConstraints: request.versionConstraints,
    callRange: request.range,
  };
}

export function modulesToJson(root: LoadedRoot): object {
  const modules = root.config.withTests().map((node) => {
    const { address, key, module } = node;
    const { source, versionConstraints, version, callRange } = calledAs(node, root);
    const status = statusOf(node, root);
    return {
      address,
      key,
      status,
      directory: status === "loaded" ? displayPath(module.directory || root.directory) : undefined,
      source: source && maskSource(source.normalized),
      source_kind: source?.kind,
      version_constraint: versionConstraints?.text,
      version,
      range: callRange && rangeToJson(callRange),
    };
  });
  return rootToJson(root, { modules });
}

function statusOf(node: Config, { config, workingFolder }: LoadedRoot): ModuleStatus {
  const lacksSource = node === config && workingFolder.source && workingFolder.top === undefined;
  return lacksSource ? "not-installed" : node.status;
}

export function modulesToText(root: LoadedRoot, style: Style): string {
  const { config, directory, workingFolder } = root;
  const note = (node: Config): string => {
    const { source, version, versionConstraints } = calledAs(node, root);
    const isElsewhere = node === config && workingFolder.directory !== directory;
    const place = source ? maskSource(source.normalized) : isElsewhere && displayPath(workingFolder.directory);
    const parts = [place, version, versionConstraints && `(${versionConstraints.text})`];
    return place ? `  ${style.dim(printable(parts.filter(Boolean).join(" ")))}` : "";
  };
  return drawTree(config, { leaves: () => [], note }, style);
}

/** A source as people write it. */
export function shortSource(source: string, engine: EngineName): string {
  return source.replace(`${ENGINES[engine].defaultHost}/`, "").replace(/^git::https:\/\/|\.git(?=$|\/\/)/g, "");
}

/** Each remote module that the root calls, with the version that it asks for. */
export function moduleUses(root: LoadedRoot): Use[] {
  return Array.from(moduleReleases(root).values(), ({ source, version }) => [
    shortSource(source, root.engine),
    version.replace(/^([\da-f]{7})[\da-f]{33}$/, "$1") || "unpinned",
  ]);
}
