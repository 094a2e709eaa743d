import { loadConfig, providerRequirements } from "tftree";

const { config, diagnostics, complete } = loadConfig("infra/prod");
for (const need of providerRequirements(config).values()) {
  console.log(`${need.provider} ${need.constraints}`, need.allows("6.0.0"));
}
