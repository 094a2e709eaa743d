import { maskSource } from "../addresses/module-source.js";
import type { Config } from "../config/config.js";
import type { LoadedRoot } from "../load/loader.js";
import { displayPath } from "../util/paths.js";
import { rangeToJson } from "./diagnostics-json.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style } from "./terminal.js";
import { drawTree } from "./tree-text.js";

export function modulesToJson(root: LoadedRoot): object {
  const modules = root.config
    .withTests()
    .map(({ address, key, status, module, source, versionConstraints, version, callRange }) => ({
      address,
      key,
      status,
      directory: status === "loaded" ? displayPath(module.directory || root.directory) : undefined,
      source: source && maskSource(source.normalized),
      source_kind: source?.kind,
      version_constraint: versionConstraints?.text,
      version,
      range: callRange && rangeToJson(callRange),
    }));
  return rootToJson(root, { modules });
}

export function modulesToText({ config }: LoadedRoot, style: Style): string {
  const note = ({ source, version, versionConstraints }: Config): string => {
    const parts = [
      source && maskSource(source.normalized),
      version,
      versionConstraints && `(${versionConstraints.text})`,
    ];
    return source ? `  ${style.dim(printable(parts.filter(Boolean).join(" ")))}` : "";
  };
  return drawTree(config, { leaves: () => [], note }, style);
}
