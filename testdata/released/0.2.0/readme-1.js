import { instancesOf, loadConfig, toPlain } from "tftree";

for (const vpc of instancesOf(loadConfig("infra/prod")).resources({ type: "aws_vpc" })) {
  console.log(vpc.address, toPlain(vpc.value("cidr_block"))); // module.network.aws_vpc.main 10.0.0.0/16
}
