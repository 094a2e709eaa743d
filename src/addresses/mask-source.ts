import { isLocalSource } from "./local-source.js";

const MASK = "***";

/** Any other query value may be a key, a token or a signature. */
const PUBLIC_PARAMETERS = /^(ref|rev|depth|tag|digest|version|archive|checksum|filename|region|aws_profile)$/;

/** A source address that is safe to show: passwords, tokens and keys become `***`. The address may be invalid. */
export function maskSource(text: string): string {
  if (isLocalSource(text)) return text;
  const masked = maskUserInfo(text);
  const question = masked.indexOf("?");
  if (question < 0) return masked;
  const parameters = masked.slice(question + 1).split(/(?<=[&;?])/);
  return masked.slice(0, question + 1) + parameters.map(maskParameter).join("");
}

function maskParameter(parameter: string): string {
  const equals = parameter.indexOf("=");
  const name = parameter.slice(0, equals);
  if (equals < 0 || PUBLIC_PARAMETERS.test(name)) return parameter;
  return `${name}=${MASK}${/[&;?]$/.exec(parameter)?.[0] ?? ""}`;
}

function maskUserInfo(text: string): string {
  const [prefix = "", scheme = ""] = /^\s*(?:\w+::)*(?:([\w+.-]*):\/\/)?/.exec(text) ?? [];
  const rest = text.slice(prefix.length);
  const firstAt = rest.indexOf("@");
  if (firstAt < 0) return text;
  const start = rest.slice(0, firstAt);
  // A password may hold a raw "/", "?" or "@"; a colon before a port or a drive's path starts none.
  const hasPassword = /^[^/?:[]*:(?!\d+[/?])/.test(start) && !/^[a-zA-Z]:[/\\]/.test(start);
  if (!hasPassword && (/[/?]/.test(start) || start === "git" || /(^|\+)ssh$/.test(scheme))) return text;
  const end = rest.slice(firstAt).search(hasPassword ? /\?|$/ : /[/?]|$/);
  // The user name goes too: a token is often given there, with a dummy password.
  return prefix + MASK + rest.slice(rest.lastIndexOf("@", firstAt + end));
}
