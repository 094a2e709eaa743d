import { buildGraph, drawGraph, Workspace } from "tftree";

const workspace = new Workspace(".");
const roots = workspace.loadRoots();
console.log(drawGraph(roots, "mermaid", { order: workspace.order(), depth: 2 }).text);
console.log(buildGraph(roots, { providers: ["aws"] }).providers[0].name); // hashicorp/aws
