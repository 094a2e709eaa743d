// Reaches each package that the other entry points load late, against the loopback registry.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export async function useOnline({ loadConfig }, { installModules }, { lockProviders }, { startRegistry, zipOf }) {
  const registry = await startRegistry({ tls: true });
  try {
    registry.addModule("acme/net/aws", "1.0.0", { "main.tf": 'resource "null_resource" "a" {}' });
    registry.addProvider("hashicorp/null", "3.0.0");
    const zip = registry.addFile("/m.zip", await zipOf({ "main.tf": "" }));
    const folder = mkdtempSync("root-");
    writeFileSync(
      join(folder, "main.tf"),
      `module "a" { source = "acme/net/aws" }\nmodule "b" { source = "${zip}" }\n`,
    );
    const { env } = registry;
    const [installed] = await installModules([folder], { env });
    const [locked] = await lockProviders([loadConfig(folder, { env })], { env });
    return {
      problems: [...installed.diagnostics, ...locked.diagnostics].map(({ detail }) => detail),
      locked: locked.providers.map(({ provider }) => String(provider)),
    };
  } finally {
    await registry.close();
  }
}
