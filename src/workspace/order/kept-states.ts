// Where a deployment is certain to keep its state. The order of roots makes do with likely places; a warning must not.

import { type Range, rangeOfFile, type Source, textOf } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { Body, Expression } from "../../hcl/syntax.js";
import type { Value } from "../../hcl/values/value.js";
import { namesakesOf } from "../../load/deployments/backend-files.js";
import { type Deployment, workspaceOf } from "../../load/deployments/index.js";
import { FileProblem } from "../../load/files/files.js";
import { assemble } from "../../load/modules/remote-modules.js";
import { loadDeployment } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";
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

/** What a `backend` block says for one deployment, with what a file for `-backend-config` lays over it. */
function blockSettings(root: Root, deployment: Deployment, bodies: readonly Body[]): BackendSettings {
  const valueOfSetting = (expression: Expression): Value[] => {
    const constant = evaluate(expression);
    if (constant.kind !== "unknown" || deployment.inputs.some(({ isCertain }) => !isCertain)) return [constant];
    // Only OpenTofu allows references here. A default may well be replaced when the root is planned.
    const { config } = loadDeployment(root, deployment);
    return [evaluate(expression, config.withInputs({ ...config.inputs, unknownInputs: true }).scope)];
  };
  const all = bodies.map((body) => settingsIn(body, valueOfSetting));
  return (...path) => all.map((settings) => settings(...path)).findLast((texts) => texts.length > 0) ?? [];
}

function findKeptStates(root: Root): KeptState[] {
  const { directory, loader, declared } = root;
  const passed = root.kind === "unit" ? assemble(root).backend : undefined;
  const { backend, cloud } = loader.loadModule(directory);
  const block = (backend ?? cloud)?.block;
  if (!passed && !block) return [];
  const type = passed?.type ?? backend?.type ?? "cloud";
  const given = root.kind === "unit" ? [] : backendFiles(root);
  if (!passed && given.length === 0 && block?.body.attributes.length === 0 && block.body.blocks.length === 0) return [];

  const deployments = root.deployments();
  const filesByName = new Map<string | undefined, Body[]>();
  for (const body of given) {
    for (const { name } of namesakesOf(body.source.filename, root) ?? deployments) addToGroup(filesByName, name, body);
  }
  const unitFile = rangeOfFile(childPath(ownFolder(root), "terragrunt.hcl"));
  const states = deployments.flatMap((deployment): KeptState | [] => {
    // Where there are backend files, it must be clear which one a deployment gets.
    const [file, ...others] = filesByName.get(deployment.name) ?? [];
    if (given.length > 0 && (!file || others.length > 0)) return [];
    const bodies = [block?.body, file].filter((body) => body !== undefined);
    const settings = passed ? passedSettings(passed.config) : blockSettings(root, deployment, bodies);
    const identity = identityOf(type, settings, workspaceOf(root, deployment) ?? "default", directory);
    const named = file?.attributes.find(({ name }) => /^(?:key|prefix|path)$/.test(name)) ?? file?.attributes[0];
    const range = named ?? (root.kind === "unit" || !block ? unitFile : block.header);
    return identity ? { directory, deployment: deployment.name, identity, range } : [];
  });
  // Guessed deployments for which one text names one state are told apart by something that tftree does not see.
  const [first, ...rest] = states;
  const isOneText = rest.length > 0 && rest.every(({ range }) => range.source === first?.range.source);
  const isConstant = !block || !/\b(?:var|local)\./.test(textOf(block));
  return declared[0]?.name === undefined && isOneText && isConstant ? [] : states;
}

/** The states of those deployments of a root whose backend names one in full. */
export function keptStates(root: Root): readonly KeptState[] {
  return root.files.remember(`kept-states:${root.directory}`, () => findKeptStates(root.loader.root(root.directory)));
}

/** Whether there is a sign that a plan uses another state than the backend names, such as that of an undeclared workspace. */
export function mayBeRedirected(root: Root): boolean {
  const { files, loader, directory, workspaces } = root;
  const selectsWorkspace = (source: Source | FileProblem): boolean =>
    !(source instanceof FileProblem) && SELECTS_WORKSPACE.test(source.text);
  return files.remember(`state-redirected:${directory}`, () => {
    const sources = loader.loadModule(directory).files.map(({ source }) => source);
    const others = (assemble(root).reads ?? []).map((path) => files.source(path));
    return workspaces.length === 0 && [...sources, ...others].some(selectsWorkspace);
  });
}
