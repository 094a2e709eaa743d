import { posix, resolve } from "node:path";
import type { Resource } from "../../config/blocks/resource.js";
import { withSlashes } from "../../util/paths.js";
import { ANY_INPUT, concatenate, isExact, join, mapStart, partsOf, type Text, tidyPath } from "../guesses/texts.js";

/** All the texts that a setting of a backend may be, some known only in part. None if it is not set. */
export type BackendSettings = (name: string, ...keys: string[]) => Texts;

/** Where a state is kept. Each part lists all that it may be. */
export interface StatePlace {
  /** The backend's type. A `cloud` block and `tfe_outputs` count as `remote`. */
  readonly backend: string;
  /** The bucket, account or the like: one list for each setting that names it. A setting that is left out fits any. */
  readonly store: readonly Texts[];
  /** The state's name in the store, with its workspace worked in. */
  readonly names: Texts;
}

/** Whether a block reads the state of another root. */
export function readsState({ mode, type }: Resource): boolean {
  return mode !== "managed" && (type === "terraform_remote_state" || type === "tfe_outputs");
}

type Texts = readonly Text[];

interface BackendLayout {
  /** The settings that say which store is meant. */
  readonly store: readonly string[];
  /** `setting` gives `fallback` for what is not set, and an unknown text if there is no fallback. */
  names(setting: (name: string, fallback?: Text) => Texts, workspace: Text, directory: string): Texts;
}

function joined(...parts: readonly (Texts | Text)[]): Text[] {
  return concatenate(parts.map((part) => [part].flat()));
}

/** As the backends join the parts of an object's key: an empty part adds no slash. */
function objectKeys(...parts: readonly (Texts | Text)[]): Text[] {
  const texts = joined(...parts.flatMap((part) => [part, "/"]));
  return texts.map((text) =>
    mapStart(tidyPath(isExact(text) ? posix.normalize(text) : text), (start) => start.replace(/^\//, "")),
  );
}

const DEFAULT_WORKSPACE = "default";
const DEFAULT_STATE = "terraform.tfstate";

function keyBelowPrefix(prefixSetting: string, prefix: string, defaultKey?: string): BackendLayout["names"] {
  return (setting, workspace) => {
    const key = setting("key", defaultKey);
    return workspace === DEFAULT_WORKSPACE
      ? objectKeys(key)
      : objectKeys(setting(prefixSetting, prefix), workspace, key);
  };
}

function keyAlwaysBelowPrefix(prefix: string): BackendLayout["names"] {
  return (setting, workspace) =>
    objectKeys(
      setting("prefix", prefix),
      workspace === DEFAULT_WORKSPACE ? "" : workspace,
      setting("key", DEFAULT_STATE),
    );
}

function withSuffix(name: string, separator: string): BackendLayout["names"] {
  return (setting, workspace) =>
    joined(setting(name), workspace === DEFAULT_WORKSPACE ? "" : join([separator, workspace]));
}

const localNames: BackendLayout["names"] = (setting, workspace, directory) => {
  const paths =
    workspace === DEFAULT_WORKSPACE
      ? setting("path", DEFAULT_STATE)
      : joined(setting("workspace_dir", `${DEFAULT_STATE}.d`), "/", workspace, `/${DEFAULT_STATE}`);
  // The "_" keeps a slash or a dot at the end, which more may follow.
  const absolute = (start: string): string => withSlashes(resolve(directory, `${start}_`).slice(0, -1));
  return paths.map((path) => (partsOf(path)[0] === ANY_INPUT ? path : tidyPath(mapStart(path, absolute))));
};

const LAYOUTS: ReadonlyMap<string, BackendLayout> = new Map(
  Object.entries<BackendLayout>({
    azurerm: { store: ["storage_account_name", "container_name"], names: withSuffix("key", "env:") },
    consul: { store: ["address", "datacenter"], names: withSuffix("path", "-env:") },
    cos: { store: ["bucket"], names: keyAlwaysBelowPrefix("") },
    gcs: {
      store: ["bucket"],
      names: (setting, workspace) => objectKeys(setting("prefix", ""), join([workspace, ".tfstate"])),
    },
    http: { store: [], names: (setting) => setting("address") },
    kubernetes: {
      store: ["namespace"],
      names: (setting, workspace) => joined(workspace, "/", setting("secret_suffix")),
    },
    local: { store: [], names: localNames },
    oci: {
      store: ["namespace", "bucket"],
      names: keyBelowPrefix("workspace_key_prefix", "tf-state-env", DEFAULT_STATE),
    },
    oss: { store: ["bucket"], names: keyAlwaysBelowPrefix("env:") },
    pg: {
      store: ["conn_str"],
      names: (setting, workspace) => joined(setting("schema_name", "terraform_remote_state"), "/", workspace),
    },
    s3: { store: ["bucket"], names: keyBelowPrefix("workspace_key_prefix", "env:") },
  }),
);

function orUnknown(texts: Texts): Texts {
  return texts.length > 0 ? texts : [ANY_INPUT];
}

/** The place of some workspaces of HCP Terraform or Terraform Enterprise. */
export function hostedPlace(settings: BackendSettings, names: Texts): StatePlace {
  const store = [orUnknown(settings("hostname")), orUnknown(settings("organization"))];
  return { backend: "remote", store, names: orUnknown(names) };
}

/** A `cloud` block that selects workspaces by their tags uses their names as they are. */
function hostedNames(settings: BackendSettings, workspaces: Texts): Texts {
  const names = settings("workspaces", "name");
  if (names.length > 0) return names;
  const prefixes = settings("workspaces", "prefix");
  return prefixes.length > 0 ? joined(prefixes, workspaces) : workspaces;
}

/** Where a backend keeps the states of some workspaces. `directory` is where the engine runs. */
export function statePlace(
  backend: string,
  settings: BackendSettings,
  workspaces: Texts,
  directory: string,
): StatePlace | undefined {
  if (backend === "remote" || backend === "cloud") return hostedPlace(settings, hostedNames(settings, workspaces));
  const layout = LAYOUTS.get(backend);
  if (!layout) return undefined;
  const setting = (name: string, fallback: Text = ANY_INPUT): Texts => {
    const texts = settings(name);
    return texts.length > 0 ? texts : [fallback];
  };
  return {
    backend,
    store: layout.store.map((name) => setting(name)),
    names: workspaces.flatMap((workspace) => layout.names(setting, workspace, directory)),
  };
}
