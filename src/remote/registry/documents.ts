// Helpers for what servers send: URLs, and JSON of unknown shape.
import { maskSource } from "../../addresses/source-text.js";
import { InstallError } from "../failure.js";

/** A URL for messages. */
export function displayUrl(url: URL): string {
  return maskSource(url.href);
}

/** Resolves a URL that came from outside, which must be HTTP or HTTPS. `what` starts a sentence. */
export function httpUrl(text: unknown, base: URL | undefined, what: string): URL {
  const url = typeof text === "string" && URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new InstallError("download-failed", `${what} is not an HTTP or HTTPS address.`);
}

/** A member of a JSON value of unknown shape. */
export function field(value: unknown, name: string): unknown {
  return (value as Record<string, unknown> | null | undefined)?.[name];
}

/** The items of a member that should be a list. */
export function listAt(value: unknown, name: string): unknown[] {
  const list = field(value, name);
  return Array.isArray(list) ? list : [];
}
