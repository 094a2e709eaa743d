// What a pull request's jobs cost. In a FOLDER, the change is its last commit.
import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const COMMIT = "git add -A && git -c user.name=bench -c user.email=bench@example.com commit -qm change";

/** Each job, what it is held against, and how many times as fast as that it should be. */
const JOBS = [
  ["check -r --since HEAD~1", "check -r", 2],
  ["resources -r --since HEAD~1", "affected --since HEAD~1", 0.8],
  ["providers -r --since HEAD~1", "affected --since HEAD~1", 0.8],
];

export async function run({ folders }) {
  const generated = scratchTree(repository(400));
  await shell(`git init -q && ${COMMIT}`, { cwd: generated })();
  appendFileSync(join(generated, "roots/r0/main.tf"), 'resource "new_thing" "a" {}\n');
  await shell(COMMIT, { cwd: generated })();
  for (const cwd of [generated, ...folders]) {
    const command = (args) => shell(`${TFTREE} ${args}`, { cwd, accept: [0, 1, 3] });
    for (const [job, peer, target] of JOBS) {
      await compare({
        name: `${job}, ${cwd === generated ? "400 generated folders" : basename(cwd)}`,
        target,
        ours: { run: command(job) },
        peers: [{ label: peer, run: command(peer) }],
      });
    }
  }
}
