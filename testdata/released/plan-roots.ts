// Prints the roots that need a plan, each with the newest installed engine that its whole tree allows.
// Usage: node plan-roots.js REF ENGINE_VERSION...
import { relative } from "node:path";
import { changedFiles, coreRequirement, Problem, Workspace } from "tftree";

const [ref = "main", ...installed] = process.argv.slice(2);
const changed = changedFiles(ref);
if (changed instanceof Problem) throw new Error(changed.message);

const workspace = new Workspace(".");
for (const { directory } of workspace.affected(changed).roots) {
  const { config, engine, complete } = workspace.loader.loadConfig(directory);
  const version = coreRequirement(config).newest(installed) ?? null;
  console.log(JSON.stringify({ root: relative(".", directory), engine, version, complete }));
}
