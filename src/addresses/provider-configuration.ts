import type { Provider } from "./provider.js";

/** A provider configuration as one module names it: `aws` or `aws.west`. */
export interface LocalProviderAddress {
  readonly name: string;
  readonly alias: string | undefined;
}

export function formatLocalProvider({ name, alias }: LocalProviderAddress): string {
  return alias === undefined ? name : `${name}.${alias}`;
}

/** A provider configuration anywhere in a tree. `module` is the address of the module that holds it. */
export interface AbsoluteProviderAddress {
  readonly module: string;
  readonly provider: Provider;
  readonly alias: string | undefined;
}

/** The form that state files use: `module.a.provider["HOST/NAMESPACE/TYPE"].alias` */
export function formatAbsoluteProvider({ module, provider, alias }: AbsoluteProviderAddress): string {
  return [module, `provider["${provider}"]`, alias].filter(Boolean).join(".");
}
