import { basename, dirname, relative, sep } from "node:path";
import type { Root } from "../root.js";
import type { Deployment } from "./index.js";

/** The backends that take each of the arguments that tell backends apart. */
const BACKENDS_BY_ARGUMENT: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    address: ["consul", "http"],
    bucket: ["cos", "gcs", "oci", "oss", "s3"],
    conn_str: ["pg"],
    container_name: ["azurerm"],
    dynamodb_table: ["s3"],
    key: ["azurerm", "cos", "oci", "oss", "s3"],
    organization: ["remote"],
    path: ["consul", "local"],
    prefix: ["cos", "gcs", "oss"],
    resource_group_name: ["azurerm"],
    secret_suffix: ["kubernetes"],
    storage_account_name: ["azurerm"],
  }),
);
const BACKEND_TYPES = new Set([...BACKENDS_BY_ARGUMENT.values()].flat());

/** `-backend-config` takes a file of any name. These are the names that teams give it. */
export function mayBeBackendFile(path: string): boolean {
  if (/\.tfbackend(?:\.json)?$/.test(path)) return true;
  return (
    /\.(?:hcl|conf|config|cfg|tfvars|tfconf|backend|properties)$/.test(path) &&
    !/^\.|^terragrunt\./.test(basename(path))
  );
}

/** Whether a file is for `-backend-config`, by its name or by the arguments that it sets, if those are known. */
export function isBackendFile(path: string, names: readonly string[] | undefined): boolean {
  if (/\.tfbackend(?:\.json)?$/.test(path)) return true;
  const telling = names?.filter((name) => BACKENDS_BY_ARGUMENT.has(name));
  const isNamedSo = /backend|state/i.test(`${basename(dirname(path))}/${basename(path)}`);
  if (isNamedSo) return telling === undefined || telling.length > 0;
  // Variables have such names too.
  return !path.endsWith(".tfvars") && (telling?.length ?? 0) > 1;
}

/** Whether enough of a tfvars file is for a backend. A root's variables may well have a `prefix` or a `path` among them. */
export function isMostlyForBackend(names: readonly string[], least = 1): boolean {
  const count = names.filter((name) => BACKENDS_BY_ARGUMENT.has(name)).length;
  return count >= least && count > names.length / 4;
}

/** Whether a backend could take a file. The engines suggest names such as `prod.s3.tfbackend`. */
export function suitsBackend(path: string, names: readonly string[] | undefined, type: string): boolean {
  if (!BACKEND_TYPES.has(type)) return true;
  const [, named = ""] = /\.(\w+)\.tfbackend$/.exec(path) ?? [];
  if (BACKEND_TYPES.has(named)) return named === type;
  return names?.every((name) => BACKENDS_BY_ARGUMENT.get(name)?.includes(type) ?? true) ?? true;
}

/** The deployments that a backend file is named after, as `prod` for `env/prod/backend.tfvars` or `prod_backend.hcl`. */
export function namesakesOf(path: string, root: Root): Deployment[] | undefined {
  const names = relative(root.directory, path)
    .split(sep)
    .map((segment) => {
      const stem = segment.replace(/(?:\.(?:json|hcl|conf|config|cfg|tfvars|tfconf|properties))+$/, "");
      return stem.replace(/\.\w+(?=\.tfbackend$)|(?:^|[-_.])(?:tf)?(?:backend|state)(?:[-_.]config)?(?:$|[-_.])/g, "");
    });
  const found = root.deployments().filter(({ name }) => name !== undefined && names.includes(name));
  return found.length > 0 ? found : undefined;
}
