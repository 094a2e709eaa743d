import { expect, test } from "vitest";
import { EMPTY } from "../support/code.js";
import { inMemory, resource, variable } from "./support.js";

const FILES = ["scripts/a.sh", "scripts/b.py", "conf/x.yaml", "conf/deep/y.json", "src/app/main.go", "docs/z.md"];

/** The files that reach the root in live/a. */
function readBy(root) {
  const affected = inMemory({ ...Object.fromEntries(FILES.map((name) => [name, ""])), ...root });
  return FILES.filter((name) => affected(name) === "live/a");
}

// NAME stands for a part of the text that is not known.
test.each([
  ["../../scripts/a.sh", undefined, ["scripts/a.sh"]],
  ["python3 ../../scripts/b.py --config=../../conf/x.yaml", undefined, ["scripts/b.py", "conf/x.yaml"]],
  ["cat ../../conf/*.yaml | tee out", undefined, ["conf/x.yaml"]],
  ["zip -r app.zip ../../src/app", undefined, ["src/app/main.go"]],
  ["cd ../../scripts && ./a.sh ../conf/deep/y.json", undefined, ["scripts/a.sh", "scripts/b.py", "conf/deep/y.json"]],
  ["./a.sh ../conf/x.yaml", "../../scripts", ["scripts/a.sh", "scripts/b.py", "conf/x.yaml"]],
  ["lint ../../conf/NAME.yaml", undefined, ["conf/x.yaml"]],
  ["echo docs", undefined, []],
])("a hook reads what a provisioner reads: %s", (command, folder, expected) => {
  const where = folder ? `working_dir = "${folder}"` : "";
  const provisioner = `provisioner "local-exec" {\ncommand = "${command.replace("NAME", "${var.name}")}"\n${where}\n}`;
  const words = `"sh", "-c", "${command.replace("NAME", '${get_env("NAME")}')}"`;
  const hook = `terraform {\nafter_hook "a" {\ncommands = ["plan"]\nexecute = [${words}]\n${where}\n}\n}`;
  const unit = (text) => ({ "live/a/terragrunt.hcl": text, "live/a/main.tf": EMPTY });
  expect(readBy({ "live/a/main.tf": variable("name") + resource(provisioner) })).toEqual(expected);
  expect(readBy(unit(hook))).toEqual(expected);
  if (!folder) expect(readBy(unit(`inputs = { a = run_cmd(${words}) }`))).toEqual(expected);
});
