import { execFileSync } from "node:child_process";
import { fetchModule, installModules } from "tftree/install";

const [root] = await installModules(["infra/prod"], {
  tokens: { "app.terraform.io": process.env.REGISTRY_TOKEN },
  fetchers: { s3: async ({ url, directory }) => execFileSync("./unpack-from-s3", [url, directory]) },
  onProgress: ({ status, address, version }) => console.log(status, address, version),
});
console.log(root.complete); // true

const { version } = await fetchModule("acme/net/aws", "vendor/net", { version: "~> 1.0" });
console.log(version); // 1.0.0
