import { formatDiagnostic, formatRange, loadConfig, providerRequirements } from "tftree";

const { config, diagnostics, valid, complete } = loadConfig("infra/prod");
for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
if (!valid || !complete) throw new Error("The list below would be wrong or partial.");

for (const need of providerRequirements(config).values()) {
  console.log(need.provider.toString(), need.constraints.toString(), need.allows("6.0.0"));
  for (const origin of need.origins) console.log("  ", formatRange(origin.range), origin.module);
}
