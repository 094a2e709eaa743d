import { Loader } from "tftree";
import { ModuleCache } from "tftree/install";

const cache = new ModuleCache();
const loader = new Loader({ remoteModules: cache });
loader.setText("infra/prod/more.tf", 'module "more" { source = "acme/net/aws" }');
try {
  const { config } = await cache.load(loader, "infra/prod");
  console.log(config.children.get("more").version); // 1.0.0
} finally {
  cache.close();
}
