import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Workspace } from "../../dist/index.js";
import { repository, seeded } from "../generate.js";
import { compare, scratchTree, shell, TFTREE } from "../harness.js";

const accept = [0, 3];

/** `affected` should take at most twice as long as `roots`, which is half its speed. */
async function timeOneFile(label, cwd) {
  const folders = new Workspace(cwd).folders();
  const changes = { "a module's file": join(folders[seeded(1)(folders.length)], "main.tf"), "the README": "README.md" };
  for (const [what, FILE] of Object.entries(changes)) {
    await compare({
      name: `affected, ${what}, ${label}`,
      target: 0.5,
      ours: { run: shell(`${TFTREE} affected --files "$FILE"`, { cwd, accept, env: { FILE } }) },
      peers: [{ label: "roots alone", run: shell(`${TFTREE} roots`, { cwd, accept }) }],
    });
  }
}

/** Each root has a tfvars file beside the roots, a folder to pack, and two partly known paths of its own. */
function* rootsWithOwnPaths(count) {
  yield ["modules/app/main.tf", 'variable "code" {}\ndata "archive_file" "z" { source_dir = var.code }\n'];
  for (let index = 0; index < count; index++) {
    const main = `variable "dir" {}
variable "size${index}" {}
module "app" {
  source = "../../modules/app"
  code   = "../../src/app${index}"
}
locals {
  settings = templatefile("../../shared/\${terraform.workspace}-${index}.tpl", {})
  key      = file("\${var.dir}/key-${index}.pem")
}
`;
    yield [`roots/r${index}/main.tf`, main];
    yield [`settings/r${index}.tfvars`, `size${index} = 1\n`];
    yield [`shared/prod-${index}.tpl`, "text\n"];
    yield [`src/app${index}/main.py`, "pass\n"];
  }
}

/** A repository in which a tenth of the files have changed since the last commit. */
function changedRepository(roots) {
  const files = [...rootsWithOwnPaths(roots)];
  const cwd = scratchTree(files);
  const git = (...args) => execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@a.test", ...args], { cwd });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "first");
  const pick = seeded(1);
  for (const [name] of files.slice(1)) if (pick(10) === 0) appendFileSync(join(cwd, name), "# changed\n");
  return cwd;
}

export async function run({ folders }) {
  await timeOneFile("200 generated folders", scratchTree(repository(200)));
  for (const folder of folders) await timeOneFile(basename(folder), folder);

  const since = (roots) => shell(`${TFTREE} affected --since HEAD --json`, { cwd: changedRepository(roots) });
  await compare({
    name: "affected --since, 2,000 roots with partly known paths",
    target: 0.1,
    ours: { run: since(2000) },
    peers: [{ label: "200 roots", run: since(200) }],
  });
}
