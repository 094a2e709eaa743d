import type { InstalledRoot } from "../remote/modules/install.js";
import type { RemoteModule } from "../remote/modules/remote-module.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { printable, table } from "./terminal.js";

export function installedToJson(root: InstalledRoot, more: object = {}): object {
  const modules = root.modules.map((module) => ({ ...module, directory: displayPath(module.directory) }));
  return rootToJson(root, { modules, ...more });
}

function cellsOf({ address, source, version, host, status }: RemoteModule): string[] {
  return [status, address, version ? `${source} ${version}` : source, host ? `(${host})` : ""].map(printable);
}

export function progressToText(module: RemoteModule): string {
  return cellsOf(module).join(" ");
}

export function installedToLines({ modules, complete }: InstalledRoot): string[] {
  return modules.length === 0 && complete ? ["No remote modules."] : table(modules.map(cellsOf));
}
