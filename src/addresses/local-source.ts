import { cleanPath } from "./subdirectory.js";

/** A module in a folder that is given relative to its caller. */
export interface LocalSource {
  readonly kind: "local";
  /** The engine's spelling, as in `modules.json`: a clean path that starts with `./` or `../`. */
  readonly normalized: string;
}

const LOCAL = /^\.\.?[/\\]/;
const ALREADY_CLEAN = /^(?:\.|\.\.(?:\/\.\.)*)(?:\/[^./\\][^/\\]*)+$/;

export function isLocalSource(text: string): boolean {
  return LOCAL.test(text);
}

export function parseLocalSource(text: string): LocalSource {
  if (ALREADY_CLEAN.test(text)) return { kind: "local", normalized: text };
  const path = cleanPath(text.replaceAll("\\", "/"));
  return { kind: "local", normalized: path.startsWith("../") ? path : `./${path}` };
}
