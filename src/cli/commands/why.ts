import { type LanguageFloor, languageFloor } from "../../checks/language-floor.js";
import { tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { isGap } from "../../diagnostics/gaps.js";
import type { LoadedRoot } from "../../load/root.js";
import { heldByFloors } from "../../reports/why-floors.js";
import { whyToJson } from "../../reports/why-json.js";
import { whyToText } from "../../reports/why-text.js";
import { quote } from "../../util/wording.js";
import { type WhyQuestion, why } from "../../workspace/why.js";
import { type Command, EXIT, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { checkVersion, parseProviderAt } from "../provider-arguments.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

/** `PROVIDER[@VERSION] DIR...`, `--core[=VERSION] DIR...` or `--core @VERSION DIR...` */
function parseQuestion(invocation: Invocation): { question: WhyQuestion; folders: readonly string[] } {
  const [first = "", ...rest] = invocation.positionals;
  if (invocation.has("core")) {
    const inWord = /^@v?\d/.test(first);
    const version = inWord ? first.slice(1) : invocation.value("core") || invocation.value("engine-version");
    if (version !== undefined) checkVersion(version, "core");
    return { question: { version }, folders: inWord ? rest : invocation.positionals };
  }
  if (first === "") throw new UsageError("Name a provider, as in aws or hashicorp/aws@6, or pass --core.");
  return { question: parseProviderAt(first), folders: rest };
}

/** Passes the roots on one at a time, so that no tree is kept. */
function* notingFloors(roots: Iterable<LoadedRoot>, floors: Map<string, LanguageFloor>): Generator<LoadedRoot> {
  for (const root of roots) {
    if (root.config.module.files.length > 0) floors.set(root.directory, languageFloor(root));
    yield root;
  }
}

export const command: Command = {
  usage: "PROVIDER[@VERSION] [DIR...]",
  description:
    "Lists who asks for a provider and which versions are left. With @VERSION it names the constraints that block that version.\nPROVIDER is a local name, namespace/type or a full address.\nA VERSION such as 6 or 6.2 means any release of that line.",
  options: {
    core: {
      value: "VERSION",
      optionalValue: true,
      description: "Explain required_version, and what the code itself needs, in place of a PROVIDER",
    },
    suggest: { description: "Ask the registries which module upgrades unblock @VERSION" },
    ...ROOT_OPTIONS,
  },
  examples: ["tftree why aws infra/prod", "tftree why aws@6 -r", "tftree why --core=1.9.0 -r"],
  async run(invocation) {
    const { question, folders } = parseQuestion(invocation);
    const { provider, version } = question;
    if (invocation.has("suggest") && !(provider && version)) throw new UsageError("--suggest needs PROVIDER@VERSION.");
    const roots = await openRoots(invocation, folders);
    const floors = new Map<string, LanguageFloor>();
    const answer =
      provider === undefined ? heldByFloors(why(notingFloors(roots, floors), question), floors) : why(roots, question);
    const isNeeded = answer.roots.some(({ explanations }) => explanations.length > 0);
    const missing = `No module ${answer.complete ? "" : "that could be read "}needs ${quote(provider ?? "")}.`;
    // A misspelt name must not pass for a version that nothing blocks.
    if (!isNeeded && roots.verdict.status === EXIT.fine && answer.complete)
      throw new UsageError(`${missing} "tftree providers" lists those in use.`);

    roots.verdict.note({ failed: answer.heldBack });
    const suggested =
      invocation.has("suggest") && provider && version
        ? await (await import("../why-suggest.js")).suggestForRoots(roots, provider, version)
        : undefined;
    const diagnostics = tidyDiagnostics([...answer.diagnostics, ...(suggested?.diagnostics ?? [])]);
    if (invocation.has("json")) {
      stdout.json({ ...whyToJson({ ...answer, diagnostics }, floors), suggestions: suggested?.json });
    } else {
      stdout.write((isNeeded ? whyToText(answer, stdout, floors) : `${missing}\n`) + (suggested?.text ?? ""));
      // Among many roots, warnings that do not bear on the answer would bury it.
      const shown = diagnostics.filter((item) => answer.roots.length === 1 || item.severity === "error" || isGap(item));
      if (shown.length > 0) stderr.write("\n");
      stderr.diagnostics(shown);
    }
    return roots.verdict.status;
  },
};
