import { instancesOf, loadConfig, toPlain } from "tftree";

const plan = instancesOf(loadConfig("infra/prod"));
for (const vpc of plan.resources({ type: "aws_vpc" })) {
  const [cidr, region] = [vpc.value("cidr_block"), vpc.provider.value("region")].map(toPlain);
  console.log(vpc.address, cidr, region); // module.network.aws_vpc.main 10.0.0.0/16 eu-west-1
}

const zone = plan.resource("module.network.module.dns.aws_route53_zone.internal");
console.log(JSON.stringify(zone.values())); // {"name":"example.internal","vpc":[{"vpc_id":"(unknown)"}]}
console.log(plan.unexpanded().length); // 0
