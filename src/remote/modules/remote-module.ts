import { maskSource } from "../../addresses/module-source.js";
import { textOf } from "../../diagnostics/source.js";
import type { RemoteRequest } from "../../load/remote-modules.js";
import type { Package } from "./package.js";

/** A call of a remote module, and how far it has come. */
export interface RemoteModule {
  /** `module.net.module.subnets` */
  readonly address: string;
  /** As written, with secrets masked. */
  readonly source: string;
  /** Undefined for a path on this machine. */
  readonly host: string | undefined;
  /** Only a registry module has one. */
  readonly version: string | undefined;
  readonly status: "fetching" | "failed" | "downloaded" | "cached" | "linked" | "kept";
}

export function statusOf(fetched: Package | undefined): RemoteModule["status"] {
  if (!fetched) return "kept";
  return fetched.downloaded ? "downloaded" : fetched.entries ? "cached" : "linked";
}

export function describeModule(
  { address, source, sourceRange }: RemoteRequest,
  version: string | undefined,
  status: RemoteModule["status"],
): RemoteModule {
  const written = /^"([^"$\\]*)"$/.exec(textOf(sourceRange))?.[1];
  const url = source.kind === "remote" ? maskSource(source.url) : "";
  const host = source.kind === "registry" ? source.host : /^[\w+]+:\/\/(?:[^/?]*@)?([^/?]+)/.exec(url)?.[1];
  return { address, source: maskSource(written ?? source.normalized), host, version, status };
}
