import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { installModules } from "../../remote/modules/install.js";
import { installProviders } from "../../remote/providers/install.js";
import { type Installed, installedSummary, installedToJson, installedToText } from "../../reports/installed.js";
import type { Command, Invocation } from "../command.js";
import { printRoots } from "../print-roots.js";
import { printSummary, wantsSummary } from "../print-summary.js";
import { whileFetching, withModuleProgress } from "../progress.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";

const { get: _implied, fetch: _contrary, ...SHARED_OPTIONS } = ROOT_OPTIONS;

async function install(invocation: Invocation, { loader, directories }: Roots): Promise<Installed[]> {
  const [upgrade, offline] = [invocation.has("upgrade"), invocation.has("offline")];
  const withModules = await withModuleProgress((onProgress) =>
    installModules(directories, { loader, upgrade, offline, onProgress }),
  );
  const withProviders = invocation.has("providers")
    ? await whileFetching((onProgress) => installProviders(directories, { loader, offline, onProgress }))
    : [];
  return withModules.map((root, index) => {
    const providers = withProviders[index];
    const diagnostics = tidyDiagnostics([...root.diagnostics, ...(providers?.diagnostics ?? [])]);
    return { ...root, providers, diagnostics, valid: !hasErrors(diagnostics) };
  });
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Installs remote modules in .terraform/modules, from where Terraform and OpenTofu carry on.",
  options: {
    upgrade: { description: "Take the newest release that fits, and fetch other sources again" },
    offline: { description: "Use only what is in the cache" },
    providers: { description: "Install the providers that the lock file names, too" },
    ...SHARED_OPTIONS,
  },
  examples: ["tftree get infra/prod", "tftree get -r --upgrade", "tftree get --providers"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    const results = await install(invocation, roots);
    if (wantsSummary(invocation, roots)) return printSummary(results, roots, installedSummary);
    return printRoots(results, roots, invocation, { json: installedToJson, text: installedToText });
  },
};
