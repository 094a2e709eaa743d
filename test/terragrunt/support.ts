import { Loader, providerRequirements, toPlain, Workspace } from "../../src/index.js";
import { repositoryAt } from "../support/memory.js";

export const TOP = "/repo";

/** A loader on a repository in memory. Paths are relative to its top. */
export function repository(files, options = {}) {
  return new Loader(repositoryAt(TOP, files, options));
}

export function unit(files, directory = "live/app", options = {}) {
  return repository({ "modules/app/main.tf": "", ...files }, options).loadConfig(`${TOP}/${directory}`);
}

export const SOURCE = 'terraform { source = "../../modules//app" }\n';
export const INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n';

export const short = (path) => path.replace(`${TOP}/`, "");

/** Each diagnostic as `code path:line`. */
export function findings({ diagnostics }) {
  return diagnostics.map(({ code, range }) =>
    range ? `${code} ${short(range.source.filename)}:${range.source.position(range.start).line}` : code,
  );
}

/** A unit's inputs as plain data. An unknown one is undefined. */
export function inputsOf({ workingFolder: { defaults, environment } }: { workingFolder }) {
  return Object.fromEntries(
    [...defaults, ...environment].map(([name, input]) => [name, input.text ?? toPlain(input.value)]),
  );
}

/** Constraints by provider type. */
export function providersOf({ config }) {
  return Object.fromEntries(
    [...providerRequirements(config).values()].map(({ provider, constraints }) => [provider.type, `${constraints}`]),
  );
}

export const afterOf = ({ after }) => after.map(({ directory }) => short(directory));

export function rootsIn(files, options = {}) {
  const workspace = new Workspace(TOP, { loader: repository(files, options) });
  return { workspace, roots: workspace.roots().map(({ directory }) => short(directory)) };
}

/** A `generate` block whose text is a heredoc. */
export function generates(text, { name = "made", path = "made.tf", settings = 'if_exists = "overwrite"' } = {}) {
  return `generate "${name}" {\n  path = "${path}"\n  ${settings}\n  contents = <<EOT\n${text}\nEOT\n}\n`;
}

export function requires(name, version) {
  return `terraform {\n  required_providers {\n    ${name} = { source = "hashicorp/${name}", version = "${version}" }\n  }\n}`;
}
