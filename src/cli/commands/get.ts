import { hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { installModules } from "../../remote/modules/install.js";
import { installedToJson, installedToLines } from "../../reports/installed.js";
import type { Command } from "../command.js";
import { GET_PROVIDERS_OPTIONS, getProviders } from "../get-providers.js";
import { withModuleProgress } from "../module-progress.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

const { get: _implied, ...OPTIONS } = ROOT_OPTIONS;

export const command: Command = {
  usage: "[DIR...]",
  description: "Installs remote modules in .terraform/modules, from where Terraform and OpenTofu carry on.",
  options: {
    upgrade: { description: "Take the newest release that fits, and fetch other sources again" },
    offline: { description: "Use only what is in the cache" },
    ...GET_PROVIDERS_OPTIONS,
    ...OPTIONS,
  },
  examples: ["tftree get infra/prod", "tftree get -r --upgrade", "tftree get --providers"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    const { loader, directories } = roots;
    const [upgrade, offline] = [invocation.has("upgrade"), invocation.has("offline")];
    const installed = await withModuleProgress((onProgress) =>
      installModules(directories, { loader, upgrade, offline, onProgress }),
    );
    const got = invocation.has("providers") ? await getProviders(loader, directories, { offline }) : [];
    const results = installed.map((root, index) => {
      const providers = got[index];
      const diagnostics = tidyDiagnostics([...root.diagnostics, ...(providers?.diagnostics ?? [])]);
      return { ...root, providers, diagnostics, valid: !hasErrors(diagnostics) };
    });
    return printRoots(results, roots, invocation, {
      json: (root) => installedToJson(root, { providers: root.providers?.json }),
      text: (root) => [...installedToLines(root), ...(root.providers?.lines ?? [])].map((line) => `${line}\n`).join(""),
    });
  },
};
