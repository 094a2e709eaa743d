import { loadConfig } from "tftree";
import { checkSchemas, findPackages, installProviders, lockProviders, readSchemas } from "tftree/plugins";

const root = loadConfig("infra/prod");
await lockProviders([root], { platforms: ["linux_amd64"] });
await installProviders([root]);

const { packages } = findPackages(root);
console.log(packages.where({ platform: "linux_amd64", protocol: 5 }).newest()?.path);

const { schemas, diagnostics } = await readSchemas(root);
console.log(diagnostics, checkSchemas(root.config, schemas));
