import { expect, test } from "vitest";
import { inMemory } from "./support.js";

test.each([
  ['git::https://git.test/x//a?ref=${run_cmd("x")}', ""],
  ['tfr:///acme/net/aws?version=${run_cmd("x")}', ""],
  ['../modules/${run_cmd("x")}', ""],
  ['${run_cmd("x")}', "u"],
])("a README and a unit whose source is %s", (source, listed) => {
  const affected = inMemory({ "README.md": "", "u/terragrunt.hcl": `terraform { source = "${source}" }` });
  expect([affected("README.md"), affected("u/terragrunt.hcl")]).toEqual([listed, "u"]);
});
