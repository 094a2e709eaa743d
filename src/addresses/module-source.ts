import { ENGINES, type EngineName } from "../engines/engines.js";
import { Problem } from "../util/wording.js";
import { parseHost } from "./host.js";
import { parseRemoteSource, type RemoteSource } from "./remote-source.js";
import {
  checkSubdirectory,
  isLocalSource,
  joinSubdirectory,
  type LocalSource,
  maskSource,
  parseLocalSource,
  splitSubdirectory,
} from "./source-text.js";

export { type LocalSource, maskSource, type RemoteSource };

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

/** A module in a registry: `[host/]namespace/name/system[//subdirectory]`. */
export interface RegistrySource {
  readonly kind: "registry";
  /** The engine's spelling, as in `modules.json`. */
  readonly normalized: string;
  /** `host/namespace/name/system`. */
  readonly package: string;
  /** The module's folder in the package, or `""`. */
  readonly subdirectory: string;
  readonly host: string;
  readonly namespace: string;
  readonly name: string;
  readonly system: string;
}

const NAME = /^[\da-zA-Z](?:[\w-]{0,62}[\da-zA-Z])?$/;
const SYSTEM = /^[\da-z]{1,64}$/;
const FORM = 'write "namespace/name/system" or "host/namespace/name/system"';

/** Parses a source that must be a registry address, as in a call with a `version`, or says why it is not one. */
export function parseRegistrySource(text: string, engine: EngineName): RegistrySource | Problem {
  if (isLocalSource(text)) return new Problem(`A local path is not a registry address: ${FORM}.`);
  const [packageText, subdirectory] = splitSubdirectory(text);
  // This also keeps whatever may be a password or a key out of the messages below.
  if (/[?@]|::|:\/\//.test(packageText)) {
    return new Problem(`A registry address has no scheme, "@" or query string: ${FORM}.`);
  }
  const parts = packageText.split("/");
  if (parts.length !== 3 && parts.length !== 4) {
    return new Problem(`A registry address has three or four parts, not ${parts.length}: ${FORM}.`);
  }
  const [system = "", name = "", namespace = "", hostText] = parts.reverse();
  const host = hostText === undefined ? ENGINES[engine].defaultHost : parseHost(hostText);
  if (host instanceof Problem) return host;
  const problem =
    checkSubdirectory(subdirectory) ??
    checkHost(hostText === undefined ? namespace : host) ??
    (host.includes(".") ? undefined : new Problem(`The registry host "${host}" has no dot: write its full name.`)) ??
    checkName(namespace, "namespace") ??
    checkName(name, "name") ??
    checkSystem(system);
  if (problem) return problem;
  const address = `${host}/${namespace}/${name}/${system}`;
  const normalized = joinSubdirectory(address, subdirectory);
  return { kind: "registry", normalized, package: address, subdirectory, host, namespace, name, system };
}

function checkHost(host: string): Problem | undefined {
  if (host !== "github.com" && host !== "bitbucket.org") return undefined;
  return new Problem(`${host} holds Git repositories and is not a registry: pick a revision with "?ref=" instead.`);
}

function checkName(text: string, role: string): Problem | undefined {
  if (NAME.test(text)) return undefined;
  return new Problem(
    `${JSON.stringify(text)} is not a valid module ${role}: use up to 64 ASCII letters and digits, with "-" or "_" only between them.`,
  );
}

function checkSystem(text: string): Problem | undefined {
  if (SYSTEM.test(text)) return undefined;
  return new Problem(
    `${JSON.stringify(text)} is not a valid target system: use up to 64 lower-case letters and digits, as in "aws".`,
  );
}
