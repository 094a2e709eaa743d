// A policy linter for AWS. It checks each deployment of every root below a folder, with no `init` and no credentials.
// Usage: node lint.js [DIR] [text|line|json|sarif|github]
import { check, formatCheck, formatDiagnostic, Workspace } from "tftree";
import { rules } from "./rules.js";

const [directory = ".", format = "text"] = process.argv.slice(2);
const workspace = new Workspace(directory, { tests: false });
const result = check(workspace.roots(), { rules, only: rules.map(({ code }) => code) });

for (const problem of workspace.diagnostics) process.stderr.write(formatDiagnostic(problem));
process.stdout.write(formatCheck(result, /** @type {import("tftree").CheckFormat} */ (format)));
process.exitCode = !result.valid ? 1 : result.complete && workspace.complete ? 0 : 3;
