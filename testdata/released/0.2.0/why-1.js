import { formatRange, loadConfig, why } from "tftree";

const answer = why([loadConfig("infra/prod")], { provider: "aws", version: "6" });
for (const { constraints, range, call } of answer.blockers) console.log(constraints.text, formatRange(call ?? range));
