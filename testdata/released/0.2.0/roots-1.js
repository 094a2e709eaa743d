import { relative } from "node:path";
import { Workspace } from "tftree";

const workspace = new Workspace(".", { exclude: ["examples"] });
if (!workspace.complete) throw new Error("Some roots may be missing.");

const order = workspace.order();
for (const { directory, engine, reason } of workspace.roots()) {
  console.log(relative(".", directory), engine, reason, order.stageOf(directory)); // infra/prod terraform not-called 0
}
