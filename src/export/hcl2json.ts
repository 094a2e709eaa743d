import type { Node } from "jsonc-parser";
import { parseTree } from "jsonc-parser";
import { maskSource } from "../addresses/module-source.js";
import { type Config, configOf } from "../config/config.js";
import type { File } from "../config/file.js";
import type { Module } from "../config/module.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../load/root.js";
import { addToGroup } from "../util/collections.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import { parseInWorker } from "./hcl2json-worker.js";
import { isSecret, masked, maskedType, withoutCredentials, withoutSecretArguments } from "./secrets.js";

/** One folder of a tree, file by file. Paths are relative to the working directory. */
export interface ConvertedModule {
  readonly directory: string;
  /** Each place in the tree where the folder is used: "" for the root, `module.net` */
  readonly addresses: readonly string[];
  readonly files: readonly { readonly path: string; readonly contents: unknown }[];
}

/** What `exportHcl2json` gives. */
export interface Hcl2jsonExport {
  readonly modules: ConvertedModule[];
  /** An error for each file that the package refuses, or one if the package cannot be loaded. */
  readonly diagnostics: Diagnostic[];
}

const NO_CONVERTER =
  "The hcl2json export runs @cdktf/hcl2json, a WebAssembly program that cannot be bundled and needs Node. Install that package in a node_modules folder beside or above your bundle. All else in tftree works without it.";

type Hcl2JsonResult = { readonly contents: unknown } | { readonly problem: Diagnostic };

/** Roots that share a file convert it once. */
const conversionOf = /* @__PURE__ */ memoize(convertFile);

/**
 * Each loaded folder of a tree, as `@cdktf/hcl2json` converts its files. A file that could not be read to its end is
 * left out, as is one that the package refuses, for which `diagnostics` has an error.
 */
export async function exportHcl2json(root: LoadedRoot | Config): Promise<Hcl2jsonExport> {
  const places = new Map<Module, Config[]>();
  for (const config of configOf(root)) if (config.module.files.length > 0) addToGroup(places, config.module, config);
  // The package works on all the files while we wait for the first.
  for (const file of [...places.keys()].flatMap(({ files }) => files).filter(isConfiguration)) conversionOf(file);
  const modules: ConvertedModule[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [module, configs] of places) {
    const files = [];
    for (const file of module.files.filter(isConfiguration)) {
      const conversion = await conversionOf(file);
      if ("problem" in conversion) diagnostics.push(conversion.problem);
      else
        files.push({
          path: displayPath(file.source.filename),
          contents: withoutSecrets(conversion.contents, [], configs),
        });
    }
    modules.push({ directory: displayPath(module.directory), addresses: configs.map(({ address }) => address), files });
  }
  return { modules, diagnostics: tidyDiagnostics(diagnostics) };
}

/** `path` is the names that lead to `data` in a file of the module that `configs` are the uses of. */
function withoutSecrets(data: unknown, path: readonly string[], configs: readonly Config[]): unknown {
  const [type, name = "", argument = ""] = path;
  const last = path.at(-1) ?? "";
  const holdsSecret = ({ module, children }: Config): boolean => {
    if (type === "variable") return ["default", "type"].includes(argument) && isSecret(module.variables.get(name));
    if (type === "output") return argument === "value" && isSecret(module.outputs.get(name));
    return type === "module" && isSecret(children.get(name)?.module.variables.get(argument));
  };
  if (path.length === 3 && configs.some(holdsSecret))
    return type === "variable" && argument === "type" && typeof data === "string" ? maskedType(data) : masked(data);
  if (type === "module" && last === "source" && typeof data === "string") return maskSource(data);
  if (typeof data === "string") return withoutSecretArguments(data);
  if (Array.isArray(data)) return data.map((item) => withoutSecrets(item, path, configs));
  if (typeof data !== "object" || !data) return data;
  const shown = Object.fromEntries(
    Object.entries(data).map(([key, item]) => [
      withoutSecretArguments(key),
      withoutSecrets(item, [...path, key], configs),
    ]),
  );
  return ["provider", "terraform", "provisioner", "connection"].includes(last)
    ? withoutCredentials(shown, last)
    : shown;
}

/** A link may lead to a file of secrets that happens to parse. */
function isConfiguration({ body, source, diagnostics }: File): boolean {
  return !body.truncated && !(source.confidential && hasErrors(diagnostics));
}

async function convertFile({ source, body }: File): Promise<Hcl2JsonResult> {
  if (body.syntax === "json") return { contents: jsonContents(parseTree(source.text) as Node) };
  const path = displayPath(source.filename);
  const answer = await parseInWorker(path, source.text);
  if ("contents" in answer) return answer;
  if (answer.isMissing) return { problem: diagnostic("converter-unavailable", undefined, NO_CONVERTER) };
  const detail = `${path} is left out, because @cdktf/hcl2json cannot convert it: ${answer.error}`;
  return { problem: diagnostic("unreadable-file", undefined, detail) };
}

/** JSON stays as it is. `JSON.parse` would drop all but the last of a repeated name: here they become an array. */
function jsonContents({ type, children = [], value }: Node): unknown {
  if (type === "array") return children.map(jsonContents);
  if (type !== "object") return value;
  const groups = new Map<string, unknown[]>();
  for (const property of children) {
    const [name, item] = property.children as [Node, Node];
    addToGroup(groups, name.value, jsonContents(item));
  }
  return Object.fromEntries(Array.from(groups, ([name, items]) => [name, items.length > 1 ? items.flat() : items[0]]));
}
