import { type LanguageFloor, languageFloor } from "../../checks/language-floor.js";
import { type Diagnostic, isGap, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import type { SuggestionJson, WhyJson } from "../../reports/json/types.js";
import { heldByFloors } from "../../reports/why/floor.js";
import { whyToJson } from "../../reports/why/json.js";
import { whyToText } from "../../reports/why/text.js";
import { quote } from "../../util/wording.js";
import { type WhyQuestion, why } from "../../workspace/why.js";
import { stdout } from "../output.js";
import { type Command, EXIT, type Run, UsageError } from "../run.js";
import { withModuleProgress } from "../steps/downloads.js";
import { checkVersion, parseProviderAt, ROOT_OPTIONS } from "../steps/options.js";
import { printReport } from "../steps/print.js";
import { openRoots, type Roots } from "../steps/roots.js";

/** `PROVIDER[@VERSION] DIR...`, `--core[=VERSION] DIR...` or `--core @VERSION DIR...` */
function parseQuestion(run: Run): { question: WhyQuestion; folders: readonly string[] } {
  const [first = "", ...rest] = run.positionals;
  if (run.has("core")) {
    const inWord = /^@v?\d/.test(first);
    const version = inWord ? first.slice(1) : run.value("core") || run.value("engine-version");
    if (version !== undefined) checkVersion(version, "core");
    return { question: { version }, folders: inWord ? rest : run.positionals };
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

/** For `--suggest`, whose code is loaded only then. It prints nothing. */
async function suggest(
  roots: Roots,
  provider: string,
  version: string,
): Promise<{ json: SuggestionJson[]; text: string; diagnostics: Diagnostic[] }> {
  const { suggestUpgrades } = await import("../../remote/upgrades/suggest.js");
  const { suggestionsToText, suggestionToJson } = await import("../../reports/install/upgrade.js");
  const found = await withModuleProgress((onProgress) =>
    suggestUpgrades(roots.unloaded, provider, version, { onProgress }),
  );
  for (const suggestion of found) roots.run.note(suggestion);
  const diagnostics = found.flatMap((suggestion) => suggestion.diagnostics);
  return { json: found.map(suggestionToJson), text: suggestionsToText(found, stdout.style), diagnostics };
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
  async execute(run) {
    const { question, folders } = parseQuestion(run);
    const { provider, version } = question;
    if (run.has("suggest") && !(provider && version)) throw new UsageError("--suggest needs PROVIDER@VERSION.");
    const roots = await openRoots(run, "every-module", folders);
    const floors = new Map<string, LanguageFloor>();
    const answer =
      provider === undefined ? heldByFloors(why(notingFloors(roots, floors), question), floors) : why(roots, question);
    const isNeeded = answer.roots.some(({ explanations }) => explanations.length > 0);
    const missing = `No module ${answer.complete ? "" : "that could be read "}needs ${quote(provider ?? "")}.`;
    // A misspelt name must not pass for a version that nothing blocks.
    if (!isNeeded && run.status === EXIT.fine && answer.complete)
      throw new UsageError(`${missing} "tftree providers" lists those in use.`);

    run.note({ failed: answer.heldBack });
    const suggested = run.has("suggest") && provider && version ? await suggest(roots, provider, version) : undefined;
    const diagnostics = tidyDiagnostics([...answer.diagnostics, ...(suggested?.diagnostics ?? [])]);
    if (run.has("json")) {
      const json: WhyJson = { ...whyToJson({ ...answer, diagnostics }, floors), suggestions: suggested?.json };
      stdout.json(json);
    } else {
      // Among many roots, warnings that do not bear on the answer would bury it.
      const shown = diagnostics.filter((item) => answer.roots.length === 1 || item.severity === "error" || isGap(item));
      printReport((isNeeded ? whyToText(answer, stdout, floors) : `${missing}\n`) + (suggested?.text ?? ""), shown);
    }
  },
};
