import { formatRange, loadConfig, ReferenceGraph } from "tftree";

const graph = new ReferenceGraph(loadConfig("infra/prod"));

for (const { from, reason } of graph.dependentsOf("module.network.aws_vpc.main")) console.log(from.address, reason);
console.log(formatRange(graph.locate("module.network.aws_vpc.main.cidr_block")));
