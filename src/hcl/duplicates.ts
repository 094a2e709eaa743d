import type { Report } from "../diagnostics/diagnostic.js";
import { quote } from "../util/wording.js";
import type { Attribute } from "./syntax.js";

/** Up to this many, comparing all pairs is cheaper than building a Map. */
const MAX_COMPARED_IN_PAIRS = 12;

function mayRepeat(attributes: readonly Attribute[]): boolean {
  if (attributes.length > MAX_COMPARED_IN_PAIRS) return true;
  for (let later = 1; later < attributes.length; later++) {
    const name = attributes[later]?.name;
    for (let earlier = 0; earlier < later; earlier++) if (attributes[earlier]?.name === name) return true;
  }
  return false;
}

/** Reports each attribute that repeats an earlier name, and removes it from the list. */
export function reportDuplicateAttributes(attributes: Attribute[], report: Report): void {
  if (!mayRepeat(attributes)) return;
  const seen = new Map<string, Attribute>();
  for (const attribute of attributes) {
    const first = seen.get(attribute.name);
    if (first) {
      const related = [{ message: "It is first set here", range: first.nameRange }];
      report("duplicate-argument", attribute.nameRange, `Set ${quote(attribute.name)} only once.`, related);
    } else {
      attributes[seen.size] = attribute;
      seen.set(attribute.name, attribute);
    }
  }
  attributes.length = seen.size;
}
