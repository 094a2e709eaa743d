import type { EngineName } from "../engines/engines.js";
import { Problem } from "../util/problem.js";
import { isLocalSource, type LocalSource, parseLocalSource } from "./local-source.js";
import { maskSource } from "./mask-source.js";
import { parseRegistrySource, type RegistrySource } from "./registry-source.js";
import { parseRemoteSource, type RemoteSource } from "./remote-source.js";

export { type LocalSource, maskSource, parseRegistrySource, type RegistrySource, type RemoteSource };

/** Where a called module comes from. */
export type ModuleSource = LocalSource | RegistrySource | RemoteSource;

/** Parses the `source` of a module call. */
export function parseModuleSource(text: string, engine: EngineName): ModuleSource | Problem {
  if (isLocalSource(text)) return parseLocalSource(text);
  const registry = parseRegistrySource(text, engine);
  if (!(registry instanceof Problem)) return registry;
  const remote = parseRemoteSource(text);
  if (remote) return remote;
  const shown = maskSource(text);
  return new Problem(`${JSON.stringify(shown)} is not a module source. ${advice(shown, registry)}`);
}

function advice(text: string, asRegistry: Problem): string {
  if (text.trim() === "") return 'Write a path such as "./network", a registry address or a URL.';
  if (text !== text.trimStart()) return "Remove the space at its start.";
  if (text === "." || text === "..") return `Write "${text}/" for that folder.`;
  if (/^[^/@]+@[^/:]+[:/]/.test(text)) return 'For Git over SSH write "git@host:path" or "git::ssh://user@host/path".';
  if (text.includes("::")) return 'After "::" write a URL with its scheme, or an absolute path.';
  if (/^[\w-]+(\.[\w-]+)+\//.test(text)) {
    return `For a Git repository write ${JSON.stringify(`git::https://${text}`)}. It is no registry address either. ${asRegistry.message}`;
  }
  const local = `For a local folder write ${JSON.stringify(`./${text}`)}.`;
  return text.split("/").length < 3 ? local : `${local} It is no registry address either. ${asRegistry.message}`;
}
