import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseBody } from "../../hcl/parse-body.js";
import { argumentNamed } from "../../hcl/schema.js";
import type { Block, Body, Expression } from "../../hcl/syntax.js";
import { isKnown } from "../../hcl/values/measure.js";
import type { Value } from "../../hcl/values/value.js";
import { isBackendFile, mayBeBackendFile } from "../../load/deployments/backend-files.js";
import { FileProblem } from "../../load/files/files.js";
import type { Root } from "../../load/root.js";
import { childPath, displayPath } from "../../util/paths.js";
import { select, splatItems } from "../guesses/collections.js";
import { type Guess, textsOf } from "../guesses/guess.js";
import type { GuessScope } from "../guesses/scope.js";
import type { Text } from "../guesses/texts.js";
import { hasConfiguration } from "../search/search.js";
import type { BackendSettings } from "./state-places.js";

function textsAt(value: Guess, keys: readonly string[]): Text[] {
  // A nested block is passed as an object, or as a list of one.
  const inner = (outer: Guess, key: string): Guess => select(splatItems(outer), [key]);
  return textsOf(keys.reduce(inner, value)).filter((text) => text !== "");
}

/** The settings that Terragrunt passes to `init`. */
export function passedSettings(config: Value): BackendSettings {
  return (...path) => textsAt([config], path);
}

/** The settings in a body. The first name of a path is an argument or a nested block, and further names are keys. */
export function settingsIn(body: Body, guess: (expression: Expression) => Guess): BackendSettings {
  return (name, ...keys) => {
    const attribute = argumentNamed(body, name);
    if (attribute) return textsAt(guess(attribute.expression), keys);
    const [key, ...rest] = keys;
    const block = body.blocks.find(({ type }) => type === name);
    return block && key !== undefined ? settingsIn(block.body, guess)(key, ...rest) : [];
  };
}

/** The files for `-backend-config` that are kept with a root: up to two folders down, as in `env/prod/backend.tfvars`. */
export function backendFiles({ files, loader, directory }: Root): Body[] {
  const foldersIn = (folder: string): string[] =>
    files
      .listOrEmpty(folder)
      .filter(({ name, kind }) => kind === "directory" && !name.startsWith("."))
      .map(({ name }) => childPath(folder, name))
      .filter((inner) => !hasConfiguration(loader, inner));
  const below = foldersIn(directory).flatMap((folder) => [folder, ...foldersIn(folder)]);
  const paths = [directory, ...below].flatMap((folder) => files.namesIn(folder).map((name) => childPath(folder, name)));
  return paths.filter(mayBeBackendFile).flatMap((path) => {
    const source = files.source(path, true);
    if (source instanceof FileProblem) return [];
    const body = parseBody(source);
    const names = body.attributes.map(({ name }) => name);
    return isBackendFile(displayPath(path, directory), names) ? body : [];
  });
}

/** The settings of a root's `backend` or `cloud` block, with those that its backend files add. */
export function backendSettings(
  root: Root,
  block: Block | undefined,
  scope: () => GuessScope | undefined,
): BackendSettings {
  if (!block) return () => [];
  // Only OpenTofu allows references here, and few roots use them.
  const guess = (expression: Expression): Guess => {
    const constant = evaluate(expression);
    return isKnown(constant) ? [constant] : (scope()?.evaluate(expression) ?? [constant]);
  };
  const all = [block.body, ...backendFiles(root)].map((body) => settingsIn(body, guess));
  return (...path) => all.flatMap((settings) => settings(...path));
}
