import type { CheckResult } from "../checks/checker.js";
import type { Range, Source } from "../diagnostics/source.js";
import { sortedBy } from "../util/order.js";
import { displayPath } from "../util/paths.js";
import { VERSION } from "../util/version.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** In a SARIF message, braces mark placeholders and `[text](target)` is a link. */
function message(text: string): object {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "\\](") };
}

/** The findings as a SARIF 2.1.0 log. Paths are relative to the working directory. */
export function toSarif({ diagnostics, complete }: CheckResult): object {
  const files = new Map<Source, { uri: string; lineStarts: number[] }>();
  const physicalLocation = ({ source, start, end }: Range): object => {
    const file = files.get(source) ?? {
      uri: displayPath(source.filename).split("/").map(encodeURIComponent).join("/"),
      lineStarts: [source.contentStart, ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1)],
    };
    files.set(source, file);
    // SARIF counts columns in UTF-16 code units, where a Position counts what a reader sees.
    const place = (offset: number): [number, number] => {
      const { line } = source.position(offset);
      return [line, Math.max(offset - (file.lineStarts[line - 1] ?? 0), 0) + 1];
    };
    const [[startLine, startColumn], [endLine, endColumn]] = [place(start), place(end)];
    return { artifactLocation: { uri: file.uri }, region: { startLine, startColumn, endLine, endColumn } };
  };

  const rules = sortedBy(new Map(diagnostics.map((item) => [item.code, item])).values(), ({ code }) => code);
  const ruleIndexes = new Map(rules.map(({ code }, index) => [code, index]));
  const driver = {
    name: "tftree",
    version: VERSION,
    rules: rules.map(({ code, summary, severity }) => ({
      id: code,
      shortDescription: message(summary),
      defaultConfiguration: { level: severity },
    })),
  };
  const results = diagnostics.map(({ severity, code, summary, detail, range, related }) => ({
    ruleId: code,
    ruleIndex: ruleIndexes.get(code),
    level: severity,
    message: message(`${summary}. ${detail}`.trimEnd()),
    locations: range ? [{ physicalLocation: physicalLocation(range) }] : [],
    relatedLocations: related.map((other, id) => ({
      id,
      physicalLocation: physicalLocation(other.range),
      message: message(other.message),
    })),
  }));
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results, properties: { complete } }],
  };
}
