/** Escapes in JSON text what Go's encoder also escapes, so that the bytes are the engine's. */
export function withGoEscapes(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
