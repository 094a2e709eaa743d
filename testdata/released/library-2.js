import { coreRequirement, loadConfig, resolveProvider } from "tftree";

const { config } = loadConfig("infra/prod");
console.log(coreRequirement(config).newest(["1.5.7", "1.9.8"])); // 1.9.8

// Which provider block does a resource use, through inheritance, providers maps and aliases?
const net = config.descendant("module.network");
const { module, provider, alias, block } = resolveProvider(net, net.module.resources.get("aws_vpc.main"));
console.log(module, provider.type, alias, block?.address);
