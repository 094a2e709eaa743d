import { join } from "node:path";
import { LOCK_FILE_NAME } from "../load/root-folder.js";
import type { InstallProvidersResult } from "../remote/providers/install/install.js";
import type { LockedProvider, LockResult } from "../remote/providers/lock/types.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";
import { withFindings } from "./with-findings.js";

export function lockToJson({ root, status, providers, removed, diagnostics }: LockResult): object {
  const entries = providers.map(({ provider, version, previousVersion, constraints, hashes, signedBy }) => [
    provider,
    { version, previous_version: previousVersion, constraints, hashes, signed_by: signedBy },
  ]);
  return rootToJson(withFindings(root, diagnostics), { status, providers: Object.fromEntries(entries), removed });
}

function versionChange({ previousVersion, version }: LockedProvider): string {
  if (previousVersion === undefined) return `${version} (new)`;
  return previousVersion === version ? version : `${previousVersion} -> ${version}`;
}

export function lockToText({ root, status, providers, removed }: LockResult, style: Style): string {
  const path = printable(displayPath(join(root.directory, LOCK_FILE_NAME)));
  if (status === "failed") return "";
  if (status === "unchanged" && providers.length === 0)
    return `${printable(displayPath(root.directory))} needs no provider to be locked.\n`;
  const rows = table([
    ...providers.map((item) => [
      printable(item.provider.display(root.engine)),
      versionChange(item),
      item.signedBy ? `signed by key ${item.signedBy}` : "not signed",
    ]),
    ...removed.map((provider) => [printable(provider.display(root.engine)), "removed"]),
  ]);
  const heading = style.bold(status === "written" ? `Wrote ${path}` : `${path} is up to date`);
  return `${[heading, ...rows].join("\n  ")}\n`;
}

export function installedToJson({ providers }: InstallProvidersResult): object[] {
  return providers.map(({ provider, version, path, status }) => ({
    provider,
    version,
    path: displayPath(path),
    status,
  }));
}

export function installedToLines({ root, providers, lockUpdated }: InstallProvidersResult): string[] {
  const lines = providers.map(({ provider, version, status }) =>
    printable(`${provider.display(root.engine)} ${version} ${status === "present" ? "is up to date" : "installed"}`),
  );
  return lockUpdated ? [...lines, `Added this platform's hashes to ${LOCK_FILE_NAME}, as init does`] : lines;
}
