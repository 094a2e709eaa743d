import { evaluate, loadConfig, parseExpression, Source, toPlain } from "tftree";

const network = loadConfig("infra/prod").config.children.get("network");
const inNetwork = (text) => evaluate(parseExpression(new Source("question", text)), network.scope);

console.log(toPlain(inNetwork("cidrsubnet(var.cidr, 8, 2)"))); // 10.0.2.0/24
console.log(inNetwork("aws_vpc.main.id").kind); // unknown
