import { quote } from "../../util/wording.js";
import { fail, giveUp } from "../evaluation/call.js";
import { checkDigits, countValue } from "../values/number.js";
import { NUMBER, STRING } from "../values/type.js";
import { BY_CHARACTER, type Definitions, onText } from "./define.js";

const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const MONTHS = "January February March April May June July August September October November December";
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const SECOND = 1_000_000_000n;
const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};

interface Timestamp {
  /** The time on the wall, as if it were UTC. */
  readonly wall: Date;
  readonly nanoseconds: bigint;
  readonly zone: string;
}

function parseTimestamp(text: string): Timestamp {
  const [, clock, part = "", zone = ""] = TIMESTAMP.exec(text) ?? [];
  if (!clock && /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/.test(text)) {
    giveUp("the timestamp is not strictly RFC 3339");
  }
  const wall = new Date(`${clock}Z`);
  if (wall.toJSON() !== `${clock}.000Z`) fail("this is not a timestamp such as 2024-01-31T12:00:00Z");
  return { wall, nanoseconds: BigInt(part.padEnd(9, "0").slice(0, 9)), zone: zone.endsWith("00:00") ? "Z" : zone };
}

function instant({ wall, nanoseconds, zone }: Timestamp): bigint {
  return BigInt(Date.parse(wall.toISOString().replace("Z", zone))) * 1_000_000n + nanoseconds;
}

function parseDuration(text: string): bigint {
  checkDigits(text.length);
  let total = 0n;
  const unsigned = text.replace(/^[+-]/, "");
  const rest = unsigned.replace(/(?=\.?\d)(\d*)(?:\.(\d*))?([nuµμm]?s|m|h)/gy, (_, whole, part = "", unit) => {
    total += (BigInt(whole + part) * (UNITS[unit] as bigint)) / 10n ** BigInt(part.length);
    return "";
  });
  if (unsigned === "" || (rest !== "" && unsigned !== "0") || total >> 63n)
    fail("this is not a duration such as 1h30m", 1);
  return text.startsWith("-") ? -total : total;
}

function addTime(text: string, duration: string): string {
  const { wall, nanoseconds, zone } = parseTimestamp(text);
  const shift = nanoseconds + parseDuration(duration);
  const seconds = shift / SECOND - (shift % SECOND < 0n ? 1n : 0n);
  const moved = new Date(wall.getTime() + Number(seconds) * 1000).toISOString();
  return moved.replace(/^(?:\+0|(-)00)/, "$1").replace(".000Z", zone);
}

function formatDate(format: string, text: string): string {
  const { wall, zone } = parseTimestamp(text);
  const offset = zone === "Z" ? "+00:00" : zone;
  const numeric = (number: number): string[] => [String(number), String(number).padStart(2, "0")];
  const named = (names: string, index: number): string[] =>
    [3, 9].map((end) => names.split(" ")[index]?.slice(0, end) ?? "");
  const [year, hour] = [wall.toISOString().slice(0, 4), wall.getUTCHours()];
  // What a letter stands for when it is written once, twice and so on.
  const forms: Record<string, string[]> = {
    Y: ["", year.slice(2), "", year],
    M: [...numeric(wall.getUTCMonth() + 1), ...named(MONTHS, wall.getUTCMonth())],
    D: numeric(wall.getUTCDate()),
    E: ["", "", ...named(DAYS, wall.getUTCDay())],
    h: numeric(hour),
    H: numeric(hour % 12 || 12),
    A: ["", hour < 12 ? "AM" : "PM"],
    a: ["", hour < 12 ? "am" : "pm"],
    m: numeric(wall.getUTCMinutes()),
    s: numeric(wall.getUTCSeconds()),
    Z: [zone, "", zone === "Z" ? "UTC" : offset.replace(":", ""), offset.replace(":", ""), offset],
  };
  return format.replace(/''|'(?:[^']|'')*'?|([a-zA-Z])\1*/g, (token, letter) => {
    if (letter) return forms[letter]?.[token.length - 1] || fail(`${quote(token)} is not part of a date format`, 0);
    if (token === "''") return "'";
    return token.endsWith("'") && token !== "'"
      ? token.slice(1, -1).replaceAll("''", "'")
      : fail("a ' is not closed", 0);
  });
}

export function dateFunctions(): Definitions {
  return {
    formatdate: onText(formatDate, STRING, BY_CHARACTER),
    timeadd: onText(addTime, STRING, BY_CHARACTER),
    timecmp: onText(
      (a, b) => countValue(Math.sign(Number(instant(parseTimestamp(a)) - instant(parseTimestamp(b))))),
      NUMBER,
      BY_CHARACTER,
    ),
  };
}
