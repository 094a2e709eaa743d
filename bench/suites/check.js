import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

/** `check` may cost 1.3 times what `providers` does, which is this ratio the other way round. */
const OF_PROVIDERS = 0.77;

export async function run({ folders }) {
  const generated = scratchTree(repository(300));
  for (const [name, cwd, args] of [
    ["one generated root", generated, "roots/r0"],
    ["300 generated folders", generated, "-r"],
    ...folders.map((folder) => [folder, folder, "-r"]),
  ]) {
    const command = (verb) => shell(`${TFTREE} ${verb} ${args}`, { cwd, accept: [0, 1, 3] });
    const ours = { run: command("check") };
    const peers = [{ label: "tftree providers", run: command("providers") }];
    await compare({ name: `check, ${name}`, target: OF_PROVIDERS, ours, peers });
  }
}
