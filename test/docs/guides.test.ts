// Follows each guide in a repository made from its own code blocks. `--update` writes the outputs into the page.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { CLI, run } from "../support/programs.js";
import { tempRegistry } from "../support/registry.js";

const read = (path) => readFileSync(path, "utf8");
const block = (page, language) => new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "m").exec(read(page))[1];
const COMMIT = "git init -q -b main && git add . && git -c user.name=test -c user.email=test@example.com commit -qm a";

/** A shell in a folder with the files of the page's first block, each of which starts with `# PATH`. */
function shellFor(page, env = {}) {
  const files = Array.from(block(page, "hcl").matchAll(/^# (.*)\n([^#]*?)\n?(?=^#|$(?!\n))/gm), ([, ...file]) => file);
  const cwd = tempTree(Object.fromEntries(files.map(([name, text]) => [name, `${text.trimEnd()}\n`])));
  const HOME = tempTree();
  const commands = `exec 2>&1; tftree() { "${process.execPath}" "${CLI}" "$@"; }; npx() { "\${@:2}"; }`;
  return (script, more = {}) =>
    run("bash", ["-eo", "pipefail", "-c", `${commands}\n${script}`], { cwd, env: { HOME, ...env, ...more } });
}

async function expectOutputs(page, shell) {
  let text = read(page);
  for (const [whole, command] of text.matchAll(/^```console\n\$ (.*)\n[\s\S]*?^```/gm)) {
    const { stdout } = await shell(command);
    text = text.replace(whole, () => `\`\`\`console\n$ ${command}\n${stdout}\`\`\``);
  }
  await expect(text).toMatchFileSnapshot(resolve(page));
}

test("the pull request guide shows what its commands print, and its workflow plans each deployment", async () => {
  const page = "docs/pull-request.md";
  const shell = shellFor(page);
  await shell(`${COMMIT} && git apply <<< "$DIFF"`, { DIFF: block(page, "diff") });
  await expectOutputs(page, shell);

  const { review, plan } = load(block(page, "yaml")).jobs;
  const out = tempTree();
  const env = { BASE: "main", GITHUB_OUTPUT: join(out, "output"), GITHUB_STEP_SUMMARY: join(out, "summary") };
  for (const step of review.steps.filter(({ name }) => name)) expect((await shell(step.run, env)).status).toBe(0);
  expect(read(env.GITHUB_STEP_SUMMARY)).toContain("terraform_data.server[2]");
  const plans = [];
  for (const { root, var_files } of JSON.parse(read(env.GITHUB_OUTPUT).replace("plans=", ""))) {
    const script = `terraform() { echo "$@"; }\n${plan.steps.at(-1).run}`;
    const { stdout } = await shell(script, { VAR_FILES: JSON.stringify(var_files) });
    plans.push(`${root}: ${stdout.split("\n")[1]}`);
  }
  expect(plans).toEqual(["app: plan -input=false -var-file=envs/prod.tfvars", "net: plan -input=false"]);
});

test("the upgrade guide shows what its commands print", async () => {
  const page = "docs/provider-upgrade.md";
  const registry = await tempRegistry();
  const needs = (version) => ({ "main.tf": `terraform {\nrequired_providers { aws = { version = "${version}" } }\n}` });
  registry.addProvider("hashicorp/aws", "5.64.0").addProvider("hashicorp/aws", "6.30.0");
  registry.addModule("acme/net/aws", "1.4.0", needs("< 6.0")).addModule("acme/net/aws", "2.1.0", needs(">= 5.0"));
  const shell = shellFor(page, registry.env);
  expect((await shell(`tftree lock -r --fetch && ${COMMIT}`)).status).toBe(0);
  await expectOutputs(page, shell);
});
