import { formatFix } from "tftree";
import { applyUpgrade, findOutdated, planUpgrade, suggestUpgrades } from "tftree/install";

const plan = await planUpgrade(["infra/prod"], "aws", "5", { within: "infra", platforms: ["linux_amd64"] });
for (const { directory, status, obstacles } of plan.roots) console.log(directory, status, obstacles);
for (const change of plan.changes) process.stdout.write(formatFix(change));
const problem = applyUpgrade(plan);
if (problem) console.log(problem.message);

const outdated = await findOutdated(["infra/prod"]);
const suggestions = await suggestUpgrades(["infra/prod"], "aws", "5.31.0");
