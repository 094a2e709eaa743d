// npm runs this in a clone. It must print nothing: pre-commit takes all that `npm pack` prints for a file name.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install from Git, and pre-commit, run it with no build tools in place.
if (!existsSync("node_modules/rolldown"))
  execSync("npm ci --global=false --include=dev --ignore-scripts", {
    stdio: ["ignore", process.stderr, process.stderr],
  });
await import("./build.js");
