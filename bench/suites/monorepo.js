import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Workspace } from "../../dist/index.js";
import { repository, seeded } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const TFLINT = "tflint --recursive --only=terraform_required_providers --only=terraform_unused_required_providers";
const TRIVY = "trivy config --quiet --skip-check-update --skip-version-check --misconfig-scanners terraform modules";

async function timeRepository(label, cwd) {
  const accept = [0, 1, 2, 3];
  await compare({
    name: `check -r, ${label}`,
    target: 20,
    ours: { run: shell(`${TFTREE} check -r`, { cwd, accept: [0, 1, 3] }) },
    peers: [{ label: "tflint, default rules", needs: "tflint", run: shell("tflint --recursive", { cwd, accept }) }],
  });
  if (existsSync(join(cwd, "modules"))) {
    await compare({
      name: `check -r modules, ${label}`,
      target: 15,
      ours: { run: shell(`${TFTREE} check -r modules`, { cwd, accept: [0, 1, 3] }) },
      peers: [{ label: "trivy config", needs: "trivy", run: shell(TRIVY, { cwd }) }],
    });
  }
  await compare({
    name: `check -r --only the provider rules, ${label}`,
    target: 25,
    ours: {
      run: shell(`${TFTREE} check -r --only undeclared-provider,unconstrained-provider,unused-provider`, {
        cwd,
        accept: [0, 1, 3],
      }),
    },
    peers: [{ label: "tflint", needs: "tflint", run: shell(TFLINT, { cwd, accept }) }],
  });

  const workspace = new Workspace(cwd);
  const sources = workspace.folders().flatMap((folder) => workspace.loader.loadModule(folder).files);
  const pick = seeded(1);
  const anyFile = () => sources[pick(sources.length)].source;
  await compare({
    name: `affected, ${label}`,
    ours: { run: shell(`${TFTREE} affected --files "$FILE"`, { cwd, env: { FILE: anyFile().filename } }) },
    peers: [{ label: "roots alone", run: shell(`${TFTREE} roots`, { cwd }) }],
  });

  workspace.loadRoots();
  const reload = () => {
    const { filename, text } = anyFile();
    workspace.setText(filename, `${text}\n`);
    workspace.loadRoots();
  };
  await compare({
    name: `reload after an edit to a random file, ${label}`,
    target: 50,
    ours: { run: reload },
    peers: [{ label: "a first load, warm", run: () => new Workspace(cwd).loadRoots() }],
  });
}

export async function run({ folders }) {
  await timeRepository("200 generated folders", scratchTree(repository(200)));
  for (const folder of folders) await timeRepository(basename(folder), folder);
}
