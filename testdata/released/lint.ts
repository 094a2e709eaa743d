// A small linter: tftree's own rules and two more, on every folder below the one given.
// Usage: node lint.js [DIR]
import { Checker, formatCheck, type Rule, Workspace } from "tftree";

const describedVariables: Rule = {
  code: "undescribed-variable",
  severity: "warning",
  summary: "Variable has no description",
  module({ variables }, report) {
    for (const { name, description, range } of variables.values()) {
      if (!description) report(range, `Say what ${name} is for.`);
    }
  },
};

const privateBuckets: Rule = {
  code: "public-bucket",
  severity: "error",
  summary: "Bucket is public",
  module({ resources }, report) {
    for (const { provider, body } of resources.values()) {
      const acl = body.attributes.find(({ name }) => name === "acl")?.expression;
      const isText = acl?.kind === "string" || acl?.kind === "json-string";
      if (provider.type === "aws" && isText && acl.value.startsWith("public-")) report(acl, 'Use acl = "private".');
    }
  },
};

const workspace = new Workspace(process.argv[2] ?? ".");
const checker = new Checker(workspace.loader, { rules: [describedVariables, privateBuckets] });
for (const folder of workspace.entryPoints()) checker.add(workspace.loader.loadConfig(folder));

const result = checker.result();
process.stdout.write(formatCheck(result));
process.exitCode = result.valid ? 0 : 1;
