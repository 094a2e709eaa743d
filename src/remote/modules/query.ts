import { splitQuery } from "../../addresses/subdirectory.js";

/** Takes the parameters that are meant for the installer out of a URL. The rest stay as written, since they may be signed. */
export function takeParameters(url: string, names: readonly string[]): { url: string; taken: URLSearchParams } {
  const [path, query] = splitQuery(url);
  const pairs = query.slice(1).split("&");
  const isTaken = (pair: string): boolean => names.includes(pair.split("=")[0] ?? "");
  const rest = pairs.filter((pair) => !isTaken(pair)).join("&");
  return { url: rest ? `${path}?${rest}` : path, taken: new URLSearchParams(pairs.filter(isTaken).join("&")) };
}
