import type { LockedProvider, LockResult } from "../remote/providers/lock/planner.js";
import { rootToJson } from "./root-json.js";
import { RootTally, type Summary } from "./root-tally.js";
import { pathText, type Screen } from "./screen.js";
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

function rowsOf({ root, removed }: LockResult, providers: readonly LockedProvider[]): string[][] {
  return [
    ...providers.map((item) => [
      printable(item.provider.display(root.engine)),
      versionChange(item),
      item.signedBy ? `signed by key ${item.signedBy}` : "not signed",
    ]),
    ...removed.map((provider) => [printable(provider.display(root.engine)), "removed", ""]),
  ];
}

export function lockToText(result: LockResult, style: Style): string {
  const { root, path, status, providers } = result;
  if (status === "failed") return "";
  if (status === "unchanged" && providers.length === 0)
    return `${pathText(root.directory)} needs no provider to be locked.\n`;
  const heading = style.bold(status === "written" ? `Wrote ${pathText(path)}` : `${pathText(path)} is up to date`);
  return `${[heading, ...table(rowsOf(result, providers))].join("\n  ")}\n`;
}

function changedPins(result: LockResult): string[][] {
  const moved = result.providers.filter(({ version, previousVersion }) => version !== previousVersion);
  return rowsOf(result, moved);
}

/** It says itself which roots were refused for their trees, so that `lock-refused` need not be printed for each. */
export function lockSummary(results: readonly LockResult[], screen: Screen): Summary {
  const rootsOf = (some: readonly LockResult[]) => some.map(({ root }) => root);
  const tally = new RootTally(rootsOf(results), screen);
  const written = results.filter(({ status }) => status === "written");
  const samePins = written.filter((result) => changedPins(result).length === 0);
  const failed = rootsOf(results.filter(({ status }) => status === "failed"));
  const incomplete = failed.filter(({ valid, complete }) => valid && !complete);
  const lacksModules = incomplete.some(({ diagnostics }) =>
    diagnostics.some(({ code }) => code === "module-not-installed" || code === "module-stale"),
  );
  const rows = written.flatMap((result) => changedPins(result).map((cells) => [result.root.directory, cells] as const));
  const details = [
    ...tally.table("Locked:", rows),
    ...tally.list("Same versions, new hashes or constraints", rootsOf(samePins)),
  ];
  const verdict = [
    ...tally.counts({
      written: written.length,
      "up to date": results.length - written.length - failed.length,
      "not locked": failed.length,
    }),
    ...tally.list(
      "Not locked, for the errors above",
      failed.filter(({ valid, complete }) => !valid || complete),
    ),
    ...tally.list("Not locked, since the tree is incomplete", incomplete),
    ...(written.length + failed.length > 0 ? tally.note : []),
    ...(lacksModules ? tally.sentence("Run the command again with --fetch, which reads the missing modules.") : []),
  ];
  return { details, verdict };
}
