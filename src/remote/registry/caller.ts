import type { EngineName } from "../../engines/engines.js";
import { InstallError } from "../failure.js";

const BACKEND_ALIAS = "localterraform.com";

/** The root for which something is fetched. */
export interface Caller {
  readonly engine: EngineName;
  /** Git's settings may depend on the folder. */
  readonly directory: string;
  /** The host of its `cloud` or `remote` backend. */
  readonly backendHost?: string | undefined;
}

/** The host to ask for an address. HCP Terraform and its like let `localterraform.com` stand for themselves. */
export function registryHost(host: string, { backendHost }: Pick<Caller, "backendHost">): string {
  if (host !== BACKEND_ALIAS) return host;
  if (backendHost) return backendHost;
  const detail = `${BACKEND_ALIAS} stands for the host of the root's "cloud" block or "remote" backend, and this root names none.`;
  throw new InstallError("discovery-failed", detail);
}
