import { execFileSync } from "node:child_process";
import { fetchModule, findOutdated, installModules, suggestUpgrades } from "tftree/install";

const [root] = await installModules(["infra/prod"], {
  tokens: { "app.terraform.io": process.env.REGISTRY_TOKEN },
  fetchers: { s3: async ({ url, directory }) => execFileSync("./unpack-from-s3", [url, directory]) },
  onProgress: ({ status, address, version }) => console.log(status, address, version),
});

const { directory, version } = await fetchModule("acme/net/aws", "vendor/net", { version: "~> 1.0" });
const outdated = await findOutdated(["infra/prod"]);
const suggestions = await suggestUpgrades(["infra/prod"], "aws", "6.0.0");
