import { rmSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

/** A root that the engines can plan with no provider package: `count` modules of ten resources each. */
function plannableTree(count) {
  const times = (length, make) => Array.from({ length }, (_, index) => make(index));
  const resource = (index) =>
    `resource "terraform_data" "r${index}" {\n  input = { name = "\${var.name}-${index}", size = ${index} * 2 }\n}\n`;
  const text = `variable "name" {}\n${times(10, resource).join("")}output "id" { value = terraform_data.r0.id }\n`;
  const call = (index) => `module "m${index}" {\n  source = "./m${index}"\n  name   = "part-${index}"\n}\n`;
  return scratchTree([
    ["main.tf", times(count, call).join("")],
    ...times(count, (index) => [`m${index}/main.tf`, text]),
  ]);
}

async function comparePlans(count) {
  const cwd = plannableTree(count);
  const engine = (needs, steps) => ({
    label: `${needs} ${steps.map((step) => step.split(" ")[0]).join(", ")}`,
    needs,
    prepare: () => rmSync(join(cwd, ".terraform"), { recursive: true, force: true }),
    run: shell(steps.map((step) => `${needs} ${step}`).join(" && "), { cwd, env: { CHECKPOINT_DISABLE: "1" } }),
  });
  const name = `export --format plan, ${count} modules`;
  const ours = { run: shell(`${TFTREE} export --format plan`, { cwd }) };
  await compare({ name, target: 2, ours, peers: [engine("terraform", ["init", "plan -out=plan", "show -json plan"])] });
  // OpenTofu can print the configuration with no plan.
  await compare({
    name: `export --format configuration, ${count} modules`,
    target: 2,
    ours: { run: shell(`${TFTREE} export --format configuration`, { cwd }) },
    peers: [engine("tofu", ["init", "show -json -config"])],
  });
}

/** The program merges the files that it is given, so the same job takes one run for each. */
async function compareConversions(name, cwd, args) {
  const command = `${TFTREE} export --format hcl2json ${args}`;
  const list = join(scratchTree(), "files");
  const paths = `grep -o '{"path":"[^"]*\\.tf","contents"' | cut -d'"' -f4 | sort -u`;
  await shell(`${command} | ${paths} > "${list}"`, { cwd })();
  await compare({
    name: `export --format hcl2json, ${name}`,
    target: 2,
    ours: { run: shell(command, { cwd, accept: [0, 1, 3] }) },
    peers: [{ label: "hcl2json", needs: "hcl2json", run: shell(`xargs -n1 hcl2json < "${list}"`, { cwd }) }],
  });
}

export async function run({ folders }) {
  for (const count of [3, 100]) await comparePlans(count);
  const generated = scratchTree(repository(100));
  await compareConversions("one generated root", generated, "roots/r0");
  await compareConversions("100 generated folders", generated, "-r");
  for (const folder of folders) await compareConversions(folder, folder, "");
}
