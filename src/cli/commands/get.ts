import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { installModules } from "../../remote/modules/install.js";
import { installProviders } from "../../remote/providers/install.js";
import {
  installedSummary,
  installedToJson,
  installedToText,
  type RootInstallation,
} from "../../reports/install/packages.js";
import type { Command, Run } from "../run.js";
import { whileFetching, withModuleProgress } from "../steps/downloads.js";
import { ROOT_OPTIONS } from "../steps/options.js";
import { printResults } from "../steps/print.js";
import { openRoots, type Roots } from "../steps/roots.js";

const { get: _implied, fetch: _contrary, ...SHARED_OPTIONS } = ROOT_OPTIONS;

async function install(run: Run, { loader, directories }: Roots): Promise<RootInstallation[]> {
  const [upgrade, offline] = [run.has("upgrade"), run.has("offline")];
  const withModules = await withModuleProgress((onProgress) =>
    installModules(directories, { loader, upgrade, offline, onProgress }),
  );
  const withProviders = run.has("providers")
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
  async execute(run) {
    const roots = await openRoots(run, "every-module");
    const report = { json: installedToJson, text: installedToText, summary: installedSummary };
    printResults(roots, await install(run, roots), report);
  },
};
