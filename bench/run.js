// npm run bench -- [--only SUITE]... [FOLDER...]
// Each file in suites/ exports `run({ folders })`. It times generated input, and each FOLDER where that makes sense.
import { readdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { SCRATCH } from "./harness.js";

const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true } },
  allowPositionals: true,
});
const folders = positionals.map((folder) => resolve(process.env.INIT_CWD ?? ".", folder));
const suites = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.js$/, ""));

try {
  for (const suite of values.only ?? suites) {
    console.log(`\n# ${suite}`);
    await (await import(`./suites/${suite}.js`)).run({ folders });
  }
} finally {
  rmSync(SCRATCH, { recursive: true, force: true });
}
