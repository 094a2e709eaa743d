import { installModules } from "tftree/install";
import { startRegistry } from "tftree/testing";

const registry = await startRegistry({ latency: 50 });
registry.addModule("acme/net/aws", "1.0.0", { "main.tf": 'variable "name" { default = "" }' });
registry.addProvider("hashicorp/aws", "6.0.0");
try {
  await installModules(["infra/prod"], { env: { ...process.env, ...registry.env } });
  console.log(registry.requests.map(({ path }) => path));
} finally {
  await registry.close();
}
