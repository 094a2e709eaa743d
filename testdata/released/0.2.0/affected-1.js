import { relative } from "node:path";
import { changeSince, Problem, Workspace } from "tftree";

const change = changeSince("main");
if (change instanceof Problem) throw new Error(change.message);

const workspace = new Workspace(".");
const { roots, complete } = workspace.affected(change.paths, { before: change.before, dependents: true });
if (!complete) throw new Error("Roots may be missing.");
for (const { directory } of roots) console.log(relative(".", directory)); // infra/prod
