// What `check --since` costs on top of `check`. The monorepo suite compares `check -r` with TFLint.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

/** Both sides of a change are checked, so `--since` may take twice as long. This is that ratio the other way round. */
const OF_CHECK = 0.5;
const COMMIT = "git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.com commit -qm start";

export async function run({ folders }) {
  const generated = scratchTree(repository(100));
  await shell(COMMIT, { cwd: generated })();
  appendFileSync(join(generated, "roots/r0/main.tf"), 'resource "new_thing" "a" {}\n');
  for (const [name, cwd] of [["100 generated folders", generated], ...folders.map((folder) => [folder, folder])]) {
    const command = (args) => shell(`${TFTREE} check -r ${args}`, { cwd, accept: [0, 1, 3] });
    const peers = [{ label: "without --since", run: command("") }];
    await compare({
      name: `check -r --since, ${name}`,
      target: OF_CHECK,
      ours: { run: command("--since HEAD") },
      peers,
    });
  }
}
