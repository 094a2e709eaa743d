import { posix } from "node:path";
import { Problem } from "../util/problem.js";

/** The shortest spelling of a path, with no slash at its end. */
export function cleanPath(path: string): string {
  const clean = posix.normalize(path);
  return clean.length > 1 && clean.endsWith("/") ? clean.slice(0, -1) : clean;
}

/** Splits at the first `?`, which stays with the query. */
export function splitQuery(text: string): [beforeQuery: string, query: string] {
  const question = text.indexOf("?");
  return question < 0 ? [text, ""] : [text.slice(0, question), text.slice(question)];
}

/** Splits `package//subdirectory?query` into `package?query` and the cleaned subdirectory, or `""`. */
export function splitSubdirectory(text: string): [packageText: string, subdirectory: string] {
  const [path, query] = splitQuery(text);
  const scheme = path.indexOf("://");
  const slashes = path.indexOf("//", scheme < 0 ? 0 : scheme + 3);
  if (slashes < 0) return [text, ""];
  const subdirectory = path.slice(slashes + 2);
  return [path.slice(0, slashes) + query, subdirectory && cleanPath(subdirectory)];
}

/** The reverse of `splitSubdirectory`. */
export function joinSubdirectory(packageText: string, subdirectory: string): string {
  if (subdirectory === "") return packageText;
  const [path, query] = splitQuery(packageText);
  return `${path}//${subdirectory}${query}`;
}

/** The engines let a bare `..` through here, so an installer must still check where the path ends up. */
export function checkSubdirectory(subdirectory: string): Problem | undefined {
  if (!subdirectory.startsWith("../")) return undefined;
  return new Problem('The subdirectory after "//" leads out of the package: name a folder inside it.');
}
