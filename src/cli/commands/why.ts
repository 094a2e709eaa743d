import { parseProviderSource } from "../../addresses/provider.js";
import { tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { whyToJson } from "../../reports/why-json.js";
import { whyToText } from "../../reports/why-text.js";
import { type WhyQuestion, why } from "../../requirements/why.js";
import { Problem } from "../../util/problem.js";
import { quote } from "../../util/wording.js";
import { parseVersion } from "../../versions/version.js";
import { type Command, EXIT, type Invocation, UsageError } from "../command.js";
import { stderr, stdout } from "../output.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

function checked<T>(parsed: T | Problem): T {
  if (parsed instanceof Problem) throw new UsageError(parsed.message);
  return parsed;
}

/** `PROVIDER[@VERSION] DIR...`, `--core[=VERSION] DIR...` or `--core @VERSION DIR...` */
function parseQuestion(invocation: Invocation): { question: WhyQuestion; folders: readonly string[] } {
  const [first = "", ...rest] = invocation.positionals;
  if (invocation.has("core")) {
    const inWord = /^@v?\d/.test(first);
    const version = inWord ? first.slice(1) : invocation.value("core") || invocation.value("engine-version");
    if (version !== undefined) checked(parseVersion(version, "core"));
    return { question: { version }, folders: inWord ? rest : invocation.positionals };
  }
  const at = first.lastIndexOf("@");
  const provider = at < 0 ? first : first.slice(0, at);
  if (provider === "") throw new UsageError("Name a provider, as in aws or hashicorp/aws@6.0.0, or pass --core.");
  checked(parseProviderSource(provider, "terraform"));
  const version = at < 0 ? undefined : checked(parseVersion(first.slice(at + 1), "provider")).toString();
  return { question: { provider, version }, folders: rest };
}

export const command: Command = {
  usage: "PROVIDER[@VERSION] [DIR...]",
  description:
    "Lists who asks for a provider and which versions are left. With @VERSION it names the constraints that block that version.\nPROVIDER is a local name, namespace/type or a full address.",
  options: {
    core: { value: "VERSION", optionalValue: true, description: "Explain required_version in place of a PROVIDER" },
    suggest: { description: "Ask the registries which module upgrades unblock @VERSION" },
    ...ROOT_OPTIONS,
  },
  examples: ["tftree why aws infra/prod", "tftree why hashicorp/aws@6.0.0 -r", "tftree why --core=1.9.0 -r"],
  async run(invocation) {
    const { question, folders } = parseQuestion(invocation);
    const { provider, version } = question;
    if (invocation.has("suggest") && !(provider && version)) throw new UsageError("--suggest needs PROVIDER@VERSION.");
    const roots = await openRoots(invocation, folders);
    const answer = why(roots, question);
    const isNeeded = answer.roots.some(({ explanations }) => explanations.length > 0);
    const missing = `No module ${answer.complete ? "" : "that could be read "}needs ${quote(provider ?? "")}.`;
    // A misspelt name must not pass for a version that nothing blocks.
    if (!isNeeded && roots.verdict.status === EXIT.fine && answer.complete)
      throw new UsageError(`${missing} "tftree providers" lists those in use.`);

    roots.verdict.note({ failed: !answer.allowed });
    const suggested =
      invocation.has("suggest") && provider && version
        ? await (await import("../why-suggest.js")).suggestForRoots(roots, provider, version)
        : undefined;
    const diagnostics = tidyDiagnostics([...answer.diagnostics, ...(suggested?.diagnostics ?? [])]);
    if (invocation.has("json")) {
      stdout.json({ ...whyToJson({ ...answer, diagnostics }), suggestions: suggested?.json });
    } else {
      stdout.write((isNeeded ? whyToText(answer, stdout) : `${missing}\n`) + (suggested?.text ?? ""));
      if (diagnostics.length > 0) stderr.write("\n");
      stderr.diagnostics(diagnostics);
    }
    return roots.verdict.status;
  },
};
