import { Checker } from "../../checks/checker.js";
import { CODES } from "../../diagnostics/codes/index.js";
import { Loader } from "../../load/loader.js";
import { type CheckFormat, formatCheck } from "../../reports/check.js";
import { printable } from "../../reports/terminal.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean, quote } from "../../util/wording.js";
import { checkPlugins, PLUGIN_CHECK_OPTIONS } from "../check-plugins.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { openRoots, ROOT_OPTIONS, Roots } from "../roots.js";
import { givenState, STATE_OPTIONS } from "../state-option.js";
import { Verdict } from "../verdict.js";

function codesOf(invocation: Invocation, option: string): string[] {
  const codes = invocation.values(option).flatMap((list) => list.split(",").map((code) => code.trim()));
  for (const code of codes) {
    if (!Object.hasOwn(CODES, code))
      throw new UsageError(`There is no code ${quote(code)}.${didYouMean(code, Object.keys(CODES))}`);
  }
  return codes;
}

/** Writes the fixes, or prints them. Gives a loader that sees the files as they now are. */
async function fix({ loader, directories }: Roots, disable: readonly string[], dryRun: boolean): Promise<Loader> {
  const { applyFix, formatFix, planFixes } = await import("../../checks/fix/index.js");
  for (const change of planFixes(directories, { ...loader.options, disable })) {
    const name = printable(displayPath(change.path));
    if (!dryRun) stderr.write(applyFix(change) ? `Fixed ${name}\n` : `Left ${name} alone: it has just changed.\n`);
    else
      stdout.write(stdout.isTerminal ? formatFix(change).split(/\r?\n/).map(printable).join("\n") : formatFix(change));
  }
  return dryRun ? loader : new Loader(loader.options);
}

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Reports what is wrong with a tree: its syntax, versions, provider wiring, module calls, lock file and state.",
  options: {
    format: {
      value: "NAME",
      choices: ["text", "json", "sarif", "github"],
      description: "How to print the findings (default: text)",
    },
    disable: { value: "CODE", description: "Do not report this code; may be repeated, or a list with commas" },
    enable: { value: "CODE", description: "Run a rule that is off by default; may be repeated, or a list with commas" },
    strict: { description: "Exit with 1 for warnings too" },
    fix: { description: "Add missing required_providers entries where the source is clear" },
    "dry-run": { description: "Print the diff of --fix, with the findings on stderr, and change nothing" },
    ...STATE_OPTIONS,
    ...PLUGIN_CHECK_OPTIONS,
    ...ROOT_OPTIONS,
    recursive: { short: "r", description: "Check every folder below each DIR" },
  },
  examples: [
    "tftree check -r",
    "tftree check -r --format sarif > tftree.sarif",
    "tftree check --fix --dry-run infra/prod",
  ],
  async run(invocation) {
    const format = (invocation.value("format") ?? (invocation.has("json") ? "json" : "text")) as CheckFormat;
    const disable = codesOf(invocation, "disable");
    const enable = codesOf(invocation, "enable");
    const dryRun = invocation.has("dry-run");
    const roots = await openRoots(invocation, invocation.positionals, "every-folder");
    const state = await givenState(invocation, roots);
    const loader = dryRun || invocation.has("fix") ? await fix(roots, disable, dryRun) : roots.loader;

    const checker = new Checker(loader, { disable, enable, state });
    // These roots get a verdict of their own, since what is disabled or ignored must not count.
    for (const root of new Roots(loader, roots.directories, new Verdict(invocation))) {
      const extra = await checkPlugins(invocation, loader, root);
      checker.add(root, extra);
    }
    const result = checker.result();
    const channel = dryRun ? stderr : stdout;
    channel.write(formatCheck(result, format, channel.style));
    roots.verdict.note({ ...result, failed: invocation.has("strict") && result.diagnostics.length > 0 });
    return roots.verdict.status;
  },
};
