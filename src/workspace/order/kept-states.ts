// Where a deployment is certain to keep its state. The order of roots makes do with likely places; a warning must not.

import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { type Range, Source, textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { Block } from "../../hcl/syntax.js";
import { UNKNOWN } from "../../hcl/values/value.js";
import { type Deployment, workspaceOf } from "../../load/deployments/index.js";
import { FileProblem } from "../../load/files.js";
import { assemble, loadDeployment } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import { childPath } from "../../util/paths.js";
import { ownFolder } from "../affected/shared-facts.js";
import { isExact, keyOf } from "../guesses/texts.js";
import { backendFiles, passedSettings, settingsIn } from "./backend-settings.js";
import { type BackendSettings, statePlace } from "./state-places.js";

/** The state of one deployment. */
export interface KeptState {
  readonly directory: string;
  readonly deployment: string | undefined;
  /** Equal for two deployments that keep the same state. It may hold a credential, so it is never printed. */
  readonly identity: string;
  /** What names the state. */
  readonly range: Range;
}

/** What stands in a backend until a person or a script fills it in. */
const PLACEHOLDER =
  /[<>{}$#]|__|xxx|\b(?:your|replace|change|update)[-_ ]?(?:me|this|with|bucket|\b)|placeholder|todo|^[A-Z_ -]+$/;
const SELECTS_WORKSPACE =
  /\b(?:terraform|tofu)\.workspace\b|\bTF_WORKSPACE\b|\bworkspace\W+(?:select|new)\b|-backend-config/;

function identityOf(type: string, settings: BackendSettings, workspace: string, directory: string): string | undefined {
  const withHost: BackendSettings = (name, ...keys) => {
    const texts = settings(name, ...keys);
    return name === "hostname" && texts.length === 0 ? ["app.terraform.io"] : texts;
  };
  const isHosted = type === "cloud" || type === "remote";
  // With no name, the workspace is chosen at `init`. A Kubernetes backend does not say which cluster it means.
  if (type === "kubernetes" || (isHosted && workspace === "default" && settings("workspaces", "name").length === 0)) {
    return undefined;
  }
  const place = statePlace(type, withHost, [workspace], directory);
  const parts = place && [...place.store, place.names].flat();
  if (!place || !parts?.every(isExact)) return undefined;
  const isUnfilled = (text: string): boolean => PLACEHOLDER.test(text) || PLACEHOLDER.test(text.toLowerCase());
  if (type !== "local" && parts.some(isUnfilled)) return undefined;
  // A prefix for workspaces shows that some are in use, though nothing says which.
  if (workspace === "default" && settings("workspace_key_prefix").length > 0) return undefined;
  return JSON.stringify([place.backend, parts, [...settings("endpoint"), ...settings("endpoints", "s3")].map(keyOf)]);
}

function blockSettings(root: Root, block: Block, deployment: Deployment): BackendSettings {
  const isCertain = deployment.inputs.every((input) => input.isCertain) && deployment.strayFiles.length === 0;
  return settingsIn(block.body, (expression) => {
    const constant = evaluate(expression, undefined, ignoreProblems);
    if (constant.kind !== "unknown") return [constant];
    // Only OpenTofu allows references here. A default may well be replaced when the root is planned.
    const { config } = loadDeployment(root, deployment);
    const given = config.inputs.variables;
    const usesDefault = [...config.module.variables.keys()].some((name) => !given?.has(name) && mentions(root, name));
    return [isCertain && !usesDefault ? evaluate(expression, config.scope, ignoreProblems) : UNKNOWN];
  });
}

/** Whether the backend, or a local value that it may use, refers to a variable. */
function mentions({ loader, directory }: Root, name: string): boolean {
  const { backend, locals } = loader.loadModule(directory);
  const own = backend ? textOf(backend.block) : "";
  const texts = own.includes("local.")
    ? [own, ...Array.from(locals.values(), ({ attribute }) => textOf(attribute))]
    : [own];
  return texts.some((text) => text.includes(`var.${name}`));
}

function findKeptStates(root: Root): KeptState[] {
  const { directory, loader, declared } = root;
  const passed = root.kind === "unit" ? assemble(root).backend : undefined;
  const { backend, cloud } = loader.loadModule(directory);
  const block = (backend ?? cloud)?.block;
  const type = passed?.type ?? backend?.type ?? "cloud";
  if (!passed && (!block || block.body.attributes.length + block.body.blocks.length === 0)) return [];
  const unitFile = new Source(childPath(ownFolder(root), "terragrunt.hcl"), "", { confidential: true });
  const range = root.kind === "unit" || !block ? { source: unitFile, start: 0, end: 0 } : block.header;
  const states = root.deployments().flatMap((deployment): KeptState | [] => {
    const settings = passed ? passedSettings(passed.config) : block && blockSettings(root, block, deployment);
    const identity = settings && identityOf(type, settings, workspaceOf(root, deployment) ?? "default", directory);
    return identity ? { directory, deployment: deployment.name, identity, range } : [];
  });
  // Guessed deployments that all have one place are told apart by something that tftree does not see.
  const isGuessed = declared[0]?.name === undefined;
  const isOnePlace = states.length > 1 && states.every(({ identity }) => identity === states[0]?.identity);
  return isGuessed && isOnePlace && !(block && /\b(?:var|local)\./.test(textOf(block))) ? [] : states;
}

/** The states of those deployments of a root whose backend names one in full. */
export function keptStates(root: Root): readonly KeptState[] {
  return root.files.remember(`kept-states:${root.directory}`, () => findKeptStates(root.loader.root(root.directory)));
}

/** Whether there is a sign that a plan uses another state than the backend names: by a workspace, or by `-backend-config`. */
export function mayBeRedirected(root: Root): boolean {
  const { files, loader, directory, workspaces } = root;
  const selectsWorkspace = (source: Source | FileProblem): boolean =>
    !(source instanceof FileProblem) && SELECTS_WORKSPACE.test(source.text);
  return files.remember(`state-redirected:${directory}`, () => {
    const sources = loader.loadModule(directory).files.map(({ source }) => source);
    const others = (assemble(root).reads ?? []).map((path) => files.source(path));
    return (workspaces.length === 0 && [...sources, ...others].some(selectsWorkspace)) || backendFiles(root).length > 0;
  });
}
