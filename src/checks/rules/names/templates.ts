import type { Site } from "../../../config/walk/sites.js";
import { span } from "../../../diagnostics/source.js";
import { isTemplateText, jsonTemplate } from "../../../hcl/json-string.js";
import { walkExpression } from "../../../hcl/walk.js";
import type { Suspect } from "./suspect.js";

/** The syntax errors inside the strings of a JSON argument. They are templates, which the engines read only to evaluate. */
export function suspectTemplates(site: Site): Suspect[] {
  const suspects: Suspect[] = [];
  if (site.attribute.syntax !== "json" || site.role !== "value") return suspects;
  walkExpression(site.attribute.expression, (node) => {
    if (node.kind !== "json-string" || !isTemplateText(node.value)) return;
    jsonTemplate(node, (_code, range, detail) => {
      suspects.push({ code: "invalid-template", site, range: span(range ?? node), detail, metWhile: "evaluating" });
    });
  });
  return suspects;
}
