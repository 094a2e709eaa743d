import { planLocks } from "tftree/plugins";

const [{ providers }] = await planLocks("infra/prod", { upgrade: ["aws"], platforms: ["darwin_arm64"] });
console.log(`${providers[0].provider} ${providers[0].version}`); // registry.terraform.io/hashicorp/aws 5.31.0
