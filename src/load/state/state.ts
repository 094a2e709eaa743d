import { join, resolve } from "node:path";
import {
  type AbsoluteProviderAddress,
  formatAbsoluteProvider,
  impliedProvider,
  Provider,
  parseProviderSource,
} from "../../addresses/provider.js";
import { providerPrefix } from "../../addresses/target.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, rangeOfFile } from "../../diagnostics/source.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../../engines/engines.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { argumentNamed } from "../../hcl/schema.js";
import type { Block } from "../../hcl/syntax.js";
import { sortedBy } from "../../util/collections.js";
import { Problem } from "../../util/wording.js";
import { workspaceOf } from "../deployments/index.js";
import { encryptedFile, FileProblem, isEncrypted } from "../files/files.js";
import { repositoryOf } from "../repository/repository.js";
import type { LoadedRoot } from "../root.js";
import { type JsonShape, pickJson } from "./json-pick.js";

export const MAX_STATE_BYTES = 2 ** 30;

/** All that tftree keeps of a state or a plan: no value and no resource name. */
export interface State {
  /** The start of the file. It has no text. */
  readonly range: Range;
  /** The configurations that its resources use, in address order. `show -json` gives no module or alias. */
  readonly providers: readonly AbsoluteProviderAddress[];
  readonly diagnostics: readonly Diagnostic[];
}

interface ResourceJson {
  readonly type?: unknown;
  readonly provider?: unknown;
  readonly provider_name?: unknown;
  readonly instances?: unknown;
}

interface ModuleJson {
  readonly resources?: unknown;
  readonly child_modules?: unknown;
}

interface StateJson extends ModuleJson {
  readonly version?: unknown;
  readonly format_version?: unknown;
  readonly encryption_version?: unknown;
  readonly modules?: unknown;
  readonly values?: { readonly root_module?: unknown } | null;
  readonly prior_state?: StateJson | null;
  readonly resource_changes?: unknown;
}

function stateShape(version3: boolean): JsonShape {
  const resource: JsonShape = { type: true, provider: true, provider_name: true, instances: { provider: true } };
  // Version 3 keeps a module's resources in an object, under names that no shape can list.
  if (version3) return { modules: { resources: { "*": resource } } };
  const module: Record<string, JsonShape> = { resources: resource };
  module.child_modules = module;
  const values = { root_module: module };
  const versions: JsonShape = { version: true, format_version: true, encryption_version: true };
  return { ...versions, resources: resource, values, prior_state: { values }, resource_changes: resource };
}

function objectsIn<T>(list: unknown): T[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "object" && item !== null) : [];
}

/** `[module.a.]provider["SOURCE"][.alias][["key"]]`, or before 0.13 `[module.a.]provider.NAME[.alias]` */
const CONFIGURATION = /^((?:module\.[^.[]+\.)*)provider(?:\["([^"]+)"\]|\.([^.[]+))(?:\.([^.[]+)(?:\[.*\])?)?$/s;

function parseConfiguration(text: string, engine: EngineName): AbsoluteProviderAddress | undefined {
  const [whole, path = "", source, name = "", alias] = CONFIGURATION.exec(text) ?? [];
  if (!whole) return undefined;
  const legacyName = source === undefined ? name : /^[^/]+\/-\/([^/]+)$/.exec(source)?.[1];
  const provider =
    legacyName === undefined
      ? parseProviderSource(source ?? "", engine)
      : legacyName === "terraform"
        ? impliedProvider(legacyName, engine)
        : new Provider(source?.split("/")[0] ?? ENGINES[engine].defaultHost, "-", legacyName);
  return provider instanceof Problem ? undefined : { module: path.slice(0, -1), provider, alias };
}

/** The provider addresses of a state file, one or more for each resource. */
function addressesInState(state: StateJson, bytes: Uint8Array): unknown[] {
  if (state.version === 4) {
    // With for_each in a provider block, OpenTofu records the provider on each instance.
    return objectsIn<ResourceJson>(state.resources).flatMap(
      ({ provider, instances }) => provider ?? objectsIn<ResourceJson>(instances)[0]?.provider ?? [],
    );
  }
  return objectsIn<ModuleJson>((pickJson(bytes, stateShape(true)) as StateJson).modules)
    .flatMap(({ resources }) => objectsIn<ResourceJson>(Object.values(resources ?? {})))
    .map(({ provider, type }) => {
      const name = provider || providerPrefix(String(type));
      return /(^|\.)provider\./.test(String(name)) ? name : `provider.${name}`;
    });
}

/** The same for what `show -json` prints of a state or a plan. A plan's own changes count too. */
function addressesInShown(shown: StateJson): unknown[] {
  const modules = objectsIn<ModuleJson>([(shown.prior_state ?? shown).values?.root_module]);
  for (const module of modules) for (const child of objectsIn<ModuleJson>(module.child_modules)) modules.push(child);
  return [...modules.map(({ resources }) => resources), shown.resource_changes]
    .flatMap((resources) => objectsIn<ResourceJson>(resources))
    .map(({ provider_name: name }) => `provider["${name}"]`);
}

function unusable(filename: string, code: "invalid-state" | "encrypted-state", detail: string): State {
  const range = rangeOfFile(filename);
  return { range, providers: [], diagnostics: [diagnostic(code, range, detail)] };
}

/** Reads a state file of version 3 or 4, or what `show -json` prints of a state or a plan. An empty one names nothing. */
export function parseState(content: Uint8Array | string, filename: string, engine: EngineName = DEFAULT_ENGINE): State {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  if (bytes.every((byte) => byte <= 0x20)) return { range: rangeOfFile(filename), providers: [], diagnostics: [] };
  if (isEncrypted(bytes))
    return { range: rangeOfFile(filename), providers: [], diagnostics: [encryptedFile(filename)] };
  const { command } = ENGINES[engine];
  const refuse = (reason: string): State =>
    unusable(
      filename,
      "invalid-state",
      `${reason} Give the output of "${command} state pull" or "${command} show -json".`,
    );
  const json = pickJson(bytes, stateShape(false)) as StateJson | Problem;
  if (json instanceof Problem) return refuse(json.message);
  if (json.encryption_version !== undefined) {
    const detail = 'Its providers are missing from this answer. Pipe "tofu state pull" into --state -.';
    return unusable(filename, "encrypted-state", detail);
  }
  const isShown = json.format_version !== undefined;
  if (!isShown && json.version !== 3 && json.version !== 4) return refuse("It is not a state of version 3 or 4.");

  const providers = new Map<string, AbsoluteProviderAddress>();
  for (const text of new Set(isShown ? addressesInShown(json) : addressesInState(json, bytes))) {
    const address = typeof text === "string" && parseConfiguration(text, engine);
    if (!address) return refuse("The provider address of one of its resources is malformed.");
    providers.set(formatAbsoluteProvider(address), address);
  }
  const sorted = sortedBy(providers, ([key]) => key).map(([, provider]) => provider);
  return { range: rangeOfFile(filename), providers: sorted, diagnostics: [] };
}

/** The text of an argument of a `backend` or `cloud` block, if it is set. */
export function constantSetting(block: Block, name: string): string | undefined | Problem {
  const setting = argumentNamed(block.body, name);
  const value = setting && evaluate(setting.expression);
  if (!value) return undefined;
  return value.kind === "string" ? value.value : new Problem(`"${name}" is not a constant string.`);
}

/** Where the selected workspace's state lies, unless a backend keeps it elsewhere. */
function localStatePath(root: LoadedRoot): string | undefined {
  const { backend, cloud, complete, directory } = root.config.module;
  if (cloud || !complete || directory === "" || (backend && backend.type !== "local")) return undefined;
  const workspace = workspaceOf(root, root.deployment) ?? "default";
  const [name, standard] =
    workspace === "default" ? ["path", "terraform.tfstate"] : ["workspace_dir", "terraform.tfstate.d"];
  const setting = backend && constantSetting(backend.block, name);
  if (setting instanceof Problem) return undefined;
  const path = resolve(root.directory, setting || standard);
  return workspace === "default" ? path : join(path, workspace, "terraform.tfstate");
}

/**
 * The local state of a root's selected workspace. Undefined if there is none, or if a backend keeps it elsewhere.
 * It is read from the root's own file system.
 */
export function loadState(root: LoadedRoot): State | undefined {
  const { files } = root;
  const path = localStatePath(root);
  if (!path) return undefined;
  const withheld = files.kind(path) === "file" && repositoryOf(files, root.directory).withholds(path, "state");
  if (withheld) return { range: rangeOfFile(path), providers: [], diagnostics: [withheld.toDiagnostic()] };
  const bytes = files.bytes(path, undefined, MAX_STATE_BYTES);
  if (!(bytes instanceof FileProblem)) return parseState(bytes, path, root.engine);
  if (bytes.isMissing || bytes.code === "ENOTDIR") return undefined;
  return unusable(
    path,
    "invalid-state",
    bytes.code === "EFBIG" ? "tftree reads states of up to 1 GiB." : bytes.message,
  );
}
