// An export ends up in CI logs and in other people's tools, so it masks the secrets that are written in the files.

import { maskSource } from "../addresses/module-source.js";
import type { Output } from "../config/blocks/named-values.js";
import type { Variable } from "../config/blocks/variable.js";
import { Source, textOf } from "../diagnostics/source.js";
import { functionName } from "../hcl/functions/traits.js";
import { parseTemplate } from "../hcl/parse.js";
import type { Expression } from "../hcl/syntax.js";
import { toJsonText, toPlain } from "../hcl/values/plain.js";
import type { Value } from "../hcl/values/value.js";
import { walkExpression } from "../hcl/walk.js";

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

/** A quote, a heredoc, or a number that is no part of a name and no index. */
const HOLDS_CONSTANT = /"|<<|(?<![\w.]|\w[-[])\d/;

/** A template less the constants in `sensitive(…)` and, if it is the type of a secret, in the defaults of `optional(…)`. */
export function withoutSecretArguments(template: string, isSecretType = false): string {
  const [name, position] = isSecretType ? ["optional", 1] : ["sensitive", 0];
  if (!template.includes(name) || !/[$%]\{/.test(template)) return template;
  let isBroken = false;
  const expression = parseTemplate(new Source("template", template), () => {
    isBroken = true;
  });
  if (!expression || isBroken) return new RegExp(`\\b${name}\\s*\\(`).test(template) ? MASK : template;
  const secrets = new Set<Expression>();
  let [text, end] = ["", 0];
  walkExpression(expression, {
    enter(node) {
      const argument = node.kind === "call" && functionName(node) === name && node.arguments[position];
      if (argument && HOLDS_CONSTANT.test(textOf(argument))) secrets.add(argument);
      if (!secrets.has(node)) return true;
      text += `${template.slice(end, node.start)}"${MASK}"`;
      end = node.end;
      return false;
    },
  });
  return text + template.slice(end);
}

/** The type of a secret variable, written with or without `${…}` around it. */
export function maskedType(type: string): string {
  if (type.startsWith("${")) return withoutSecretArguments(type, true);
  return withoutSecretArguments(`\${${type}}`, true).replace(/^\$\{(.*)\}$/s, "$1");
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
