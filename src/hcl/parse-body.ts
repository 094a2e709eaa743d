import { ignoreProblems, type Report } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { parseJson } from "./json-parser.js";
import { parseNative } from "./parse.js";
import type { Body } from "./syntax.js";

/**
 * Parses any HCL file: as JSON if its name ends in `.json`, and as native syntax otherwise.
 *
 * @example
 * const { blocks } = parseBody(new Source("main.tf", 'variable "region" {}'));
 */
export function parseBody(source: Source, report: Report = ignoreProblems): Body {
  return source.isJson ? parseJson(source, report) : parseNative(source, report);
}
