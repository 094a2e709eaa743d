import { formatRange, loadConfig, why } from "tftree";

const answer = why([loadConfig("infra/prod")], { provider: "aws", version: "6.0.0" });
for (const { constraints, range } of answer.blockers) console.log(constraints.text, formatRange(range));
