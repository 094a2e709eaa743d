// An export ends up in CI logs and in other people's tools, so it masks the secrets that are written in the files.

import { maskSource } from "../addresses/module-source.js";
import type { Output } from "../config/blocks/named-values.js";
import type { Variable } from "../config/blocks/variable.js";
import { toJsonText, toPlain } from "../hcl/values/plain.js";
import type { Value } from "../hcl/values/value.js";

const MASK = "***";
const CREDENTIAL =
  /(?:^|[_-])(?:pass(?:word|wd|phrase)?|secret(?:_id)?|token|jwt|pat|credentials?|authorization|conn_str|connection_string|(?:access|secret|private|api|app|client|customer|encryption|license|auth)[_-]?key(?:_id|_base64|_pem)?)$/i;
const URL_WITH_PASSWORD = /^[\w+.:-]+:\/\/[^/\s]*@/;
/** As hcl2json writes an expression that holds no text of its own, such as `${var.token}`. */
const ONLY_REFERS = /^\$\{[^"<]*\}$/;

export function isSecret(declared: Variable | Output | undefined): boolean {
  return Boolean(declared?.sensitive || declared?.ephemeral);
}

/** That a secret is not set, or where it comes from, is no secret. */
export function masked(data: unknown): unknown {
  return data === null || data === "" || (typeof data === "string" && ONLY_REFERS.test(data)) ? data : MASK;
}

/** The settings of a provider, a backend or a connection, where a credential is told by its name. */
export function withoutCredentials(data: unknown, name: string): unknown {
  if (Array.isArray(data)) return data.map((item) => withoutCredentials(item, name));
  if (typeof data === "object" && data) {
    return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, withoutCredentials(item, key)]));
  }
  if (typeof data !== "boolean" && CREDENTIAL.test(name)) return masked(data);
  return typeof data === "string" && URL_WITH_PASSWORD.test(data) ? maskSource(data) : data;
}

/** What to do with a constant that may be a secret. */
export type Masking = (data: unknown) => unknown;

/** The JSON of a constant. It keeps every digit, unless a part of it is masked. */
export function maskedText(value: Value, mask: Masking | false | undefined): string {
  const data = mask && toPlain(value);
  const text = mask && JSON.stringify(mask(data));
  return text && text !== JSON.stringify(data) ? text : toJsonText(value);
}
