import { parseHost } from "../../addresses/host.js";
import type { EngineName } from "../../engines/engines.js";
import type { LoadedRoot } from "../../load/root.js";
import { constantSetting } from "../../load/state.js";
import { Problem } from "../../util/problem.js";
import { InstallError } from "../failure.js";

const BACKEND_ALIAS = "localterraform.com";
const DEFAULT_BACKEND_HOST = "app.terraform.io";

/** The root for which something is fetched. */
export interface Caller {
  readonly engine: EngineName;
  /** Git's settings may depend on the folder. */
  readonly directory: string;
  /** The host of its `cloud` or `remote` backend. */
  readonly backendHost?: string | undefined;
}

function backendHostOf(root: LoadedRoot): string | undefined {
  const { cloud, backend } = root.config.module;
  const block = cloud?.block ?? (backend?.type === "remote" ? backend.block : undefined);
  if (!block) return undefined;
  const written = constantSetting(block, "hostname");
  if (written instanceof Problem) return undefined;
  const host = parseHost(written || (cloud && root.loader.env.TF_CLOUD_HOSTNAME) || DEFAULT_BACKEND_HOST);
  return host instanceof Problem ? undefined : host;
}

export function callerOf(root: LoadedRoot): Caller {
  return { engine: root.engine, directory: root.directory, backendHost: backendHostOf(root) };
}

/** The host to ask for an address. HCP Terraform and its like let `localterraform.com` stand for themselves. */
export function registryHost(host: string, { backendHost }: Pick<Caller, "backendHost">): string {
  if (host !== BACKEND_ALIAS) return host;
  if (backendHost) return backendHost;
  const detail = `${BACKEND_ALIAS} stands for the host of the root's "cloud" block or "remote" backend, and this root names none.`;
  throw new InstallError("discovery-failed", detail);
}
