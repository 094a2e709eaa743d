import { compareText } from "../util/collections.js";
import { Problem } from "../util/wording.js";
import { compareNumbers, compareVersions, type Dialect, parseVersion, type Version } from "./version.js";

/** A version with no operator has `=`. */
export type Operator = "=" | "!=" | ">" | ">=" | "<" | "<=" | "~>";

/** One of the comma-separated parts of a constraint. */
export interface Term {
  readonly operator: Operator;
  readonly version: Version;
  /** The canonical text, such as `>= 1.2.0`. Two terms with the same text mean the same. */
  readonly text: string;
}

// Not \s or trim(): the engines refuse Unicode spaces.
const TERM = /^[ \t\r\n\f]*(?:(~>|[!<>]=|[=<>])([ \t\r\n\f]*))?(\w[^ \t\r\n\f]*)[ \t\r\n\f]*$/;

export function parseTerm(written: string, dialect: Dialect): Term | Problem {
  const match = TERM.exec(written);
  if (!match) return new Problem(explainTerm(written));
  const [, operator = "=", gap = "", versionText = ""] = match;
  const version = parseVersion(versionText, dialect);
  if (version instanceof Problem) return version;
  if (dialect === "provider" && gap !== "" && gap !== " ") {
    return new Problem(`At most one space may follow the operator: write "${operator} ${versionText}".`);
  }
  if (dialect === "core" && version.prerelease) {
    return new Problem(
      `An engine version constraint cannot name a prerelease such as "${versionText}": write "${version.release}", which its prereleases meet too.`,
    );
  }
  return { operator: operator as Operator, version, text: termText(operator, version) };
}

function explainTerm(written: string): string {
  const term = written.trim();
  const quoted = JSON.stringify(term);
  if (term === "") return 'A version is missing: write a constraint such as ">= 1.2", with commas only between terms.';
  if (/[^\t-\r -~]/.test(written)) {
    return `${quoted} holds a character that is not plain ASCII, perhaps an invisible one: type it again.`;
  }
  if (term.includes("||")) return `${quoted} offers alternatives, which do not exist: write one range.`;
  if (/^(\^|~(?!>))/.test(term)) return `${quoted} has an unknown operator: use "~>" to allow newer releases.`;
  if (/\d\s+\S/.test(term)) return `${quoted} is not one term: join terms with commas, as in ">= 1.2, < 2.0".`;
  return `${quoted} is not a version constraint: write one of =, !=, >, >=, <, <= or ~> and then a version, as in ">= 1.2".`;
}

function termText(operator: string, version: Version): string {
  if (operator === "=") return version.toString();
  if (operator !== "~>") return `${operator} ${version}`;
  return `~> ${version.numbers.slice(0, reach(version)).join(".")}${version.suffix}`;
}

/** How many numbers of a `~>` count. For providers `~> 1` is `~> 1.0`. */
function reach(version: Version): number {
  return version.dialect === "provider" ? Math.max(version.precision, 2) : version.precision;
}

/** The first release that `~> version` leaves out, if there is one. */
export function pessimisticLimit(version: Version): Version | undefined {
  const count = reach(version);
  if (count === 1) return undefined;
  return version.next(count === 2 ? "major" : count === 3 ? "minor" : "patch");
}

const OPERATOR_ORDER: readonly Operator[] = [">", ">=", "=", "~>", "<=", "<", "!="];

/** The order of terms in canonical text. */
export function compareTerms(a: Term, b: Term): number {
  return (
    compareVersions(a.version, b.version) ||
    compareText(a.version.metadata, b.version.metadata) ||
    OPERATOR_ORDER.indexOf(a.operator) - OPERATOR_ORDER.indexOf(b.operator) ||
    reach(b.version) - reach(a.version)
  );
}

/** Whether a version meets one term. Whether a prerelease may be selected at all is up to the whole constraint. */
export function meetsTerm(version: Version, term: Term): boolean {
  return term.version.dialect === "provider" ? meetsProviderTerm(version, term) : meetsModuleTerm(version, term);
}

function meetsProviderTerm(version: Version, { operator, version: named }: Term): boolean {
  const order = compareVersions(version, named);
  if (operator === "=" || operator === "!=") {
    return (order === 0 && version.metadata === named.metadata) === (operator === "=");
  }
  if (operator !== "~>") return meetsOrder(order, operator);
  // A prerelease of the limit lies below it, so "~> 1.0" does not stand in the way of "2.0.0-rc.1".
  return order >= 0 && compareVersions(version, pessimisticLimit(named) as Version) < 0;
}

function meetsModuleTerm(version: Version, { operator, version: named }: Term): boolean {
  const sameLength = version.numbers.length === named.numbers.length;
  // The engines overlook prereleases when the counts of numbers differ.
  const order = sameLength ? compareVersions(version, named) : compareNumbers(version, named);
  if (operator === "=" || operator === "!=") return (order === 0) === (operator === "=");
  if (version.prerelease && !(named.prerelease && sameLength && compareNumbers(version, named) === 0)) return false;
  if (operator !== "~>") return meetsOrder(order, operator);
  if (order < 0 || version.numbers.length < named.numbers.length) return false;
  if (named.prerelease && !version.prerelease) return false;
  return named.numbers.slice(0, named.precision - 1).every((number, i) => number === version.numbers[i]);
}

function meetsOrder(order: number, operator: ">" | ">=" | "<" | "<="): boolean {
  if (order === 0) return operator.endsWith("=");
  return operator.startsWith(order > 0 ? ">" : "<");
}
