// Builds what Node runs, which is all that the tests need. scripts/build.js builds the whole package.
import { rmSync } from "node:fs";
import { buildForNode } from "./build/node.js";

rmSync("dist", { recursive: true, force: true });
await buildForNode();
