import { createHash } from "node:crypto";
import type { CheckResult } from "../../checks/checker.js";
import { contextOf, gistOf } from "../../checks/new-findings.js";
import type { Severity } from "../../diagnostics/codes.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { sortedBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { VERSION } from "../../util/version.js";
import { plural } from "../../util/wording.js";
import { deploymentsSentence } from "./diagnostics.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// GitHub refuses a log with more results, shows no more locations, and limits descriptions to this length.
const MAX_RESULTS = 25_000;
const MAX_LOCATIONS = 100;
const MAX_TEXT_LENGTH = 1024;
/** GitHub takes 10 MB of gzip. Results shrink to far less than a quarter. */
const MAX_RESULTS_LENGTH = 40_000_000;

/** In a SARIF message, braces mark placeholders and `[text](target)` is a link. */
function message(text: string): { text: string } {
  const escaped = text.replace(/[{}]/g, "$&$&").replaceAll("](", "\\](");
  // A cut must not leave half of a doubled brace, or of a character.
  const cut = escaped.slice(0, MAX_TEXT_LENGTH - 1).replace(/[{}\ud800-\udbff]+$/, "");
  return { text: escaped.length > MAX_TEXT_LENGTH ? `${cut}…` : escaped };
}

/** What GitHub knows an alert by, beside its file and rule. It stays the same when lines move. */
function fingerprintsOf(diagnostics: readonly Diagnostic[]): Map<Diagnostic, string> {
  const counts = new Map<string, number>();
  const fingerprints = new Map<Diagnostic, string>();
  for (const item of diagnostics) {
    const file = item.range ? displayPath(item.range.source.filename) : "";
    // Even a hash of a short secret gives it away.
    const { header, marked } = item.range?.source.confidential ? { header: "", marked: "" } : contextOf(item);
    const hash = createHash("sha256")
      .update(`${file}\n${gistOf(item)}\n${header}\n${marked}`)
      .digest("hex")
      .slice(0, 16);
    const occurrence = (counts.get(hash) ?? 0) + 1;
    counts.set(hash, occurrence);
    fingerprints.set(item, `${hash}:${occurrence}`);
  }
  return fingerprints;
}

interface SarifLocation {
  readonly artifactLocation: { readonly uri: string };
  readonly region: Readonly<Record<"startLine" | "startColumn" | "endLine" | "endColumn", number>>;
}

/**
 * SARIF counts columns in UTF-16 code units, as editors do, but from 1. GitHub refuses a whole log for one result with
 * no location, so a finding without a range is put at the start of `standInPath`.
 */
function physicalLocation(range: Range | undefined, standInPath = "."): SarifLocation {
  const from = range?.source.editorPosition(range.start) ?? { line: 0, character: 0 };
  const to = range?.source.editorPosition(range.end) ?? from;
  const path = displayPath(range?.source.filename ?? standInPath);
  return {
    artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
    region: {
      startLine: from.line + 1,
      startColumn: from.character + 1,
      endLine: to.line + 1,
      endColumn: to.character + 1,
    },
  };
}

/** As many results as GitHub takes, in their order. Errors are the last to go. */
function withinLimits<Result extends { level: Severity }>(results: readonly Result[]): Result[] {
  const kept = new Set<Result>();
  let length = 0;
  // "error" sorts before "warning".
  for (const result of sortedBy(results, ({ level }) => level)) {
    length += JSON.stringify(result).length;
    if (kept.size === MAX_RESULTS || length > MAX_RESULTS_LENGTH) break;
    kept.add(result);
  }
  return results.filter((result) => kept.has(result));
}

/** The findings as a SARIF 2.1.0 log. Paths are relative to the working directory. */
export function formatSarif({ diagnostics, complete, standInPaths, rules: given }: CheckResult): string {
  const examples = sortedBy(new Map(diagnostics.map((item) => [item.code, item])).values(), ({ code }) => code);
  const rules = examples.map(({ code, summary, severity }) => {
    const { help, url } = given?.find((rule) => rule.code === code) ?? {};
    const accept = `To accept one, put "# tftree-ignore: ${code}" above its line.`;
    return {
      id: code,
      shortDescription: message(summary),
      fullDescription: message(`${summary}.`),
      help: help ? { text: help, markdown: help } : message(`${summary}. Each alert says what to do. ${accept}`),
      helpUri: url,
      defaultConfiguration: { level: severity },
    };
  });
  const ruleIndexes = new Map(rules.map(({ id }, index) => [id, index]));
  const fingerprints = fingerprintsOf(diagnostics);
  const results = withinLimits(
    diagnostics.map((item) => ({
      ruleId: item.code,
      ruleIndex: ruleIndexes.get(item.code),
      level: item.severity,
      message: message([`${item.summary}.`, item.detail, ...deploymentsSentence(item)].join(" ").trimEnd()),
      locations: [{ physicalLocation: physicalLocation(item.range, standInPaths?.get(item)) }],
      relatedLocations: item.related.slice(0, MAX_LOCATIONS - 1).map((other, id) => ({
        id,
        physicalLocation: physicalLocation(other.range),
        message: message(other.message),
      })),
      partialFingerprints: { primaryLocationLineHash: fingerprints.get(item) },
    })),
  );
  const omitted = diagnostics.length - results.length;
  const notice = `To stay within GitHub's limits, this log leaves out ${plural(omitted, "finding")}. --format json has all.`;
  const run = {
    tool: { driver: { name: "tftree", version: VERSION, semanticVersion: VERSION, rules } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: omitted > 0 ? [{ level: "warning", message: message(notice) }] : [],
      },
    ],
    columnKind: "utf16CodeUnits",
    results,
    properties: { complete: complete && omitted === 0 },
  };
  return JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] });
}
