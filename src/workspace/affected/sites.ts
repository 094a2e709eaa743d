// Parsing every expression of a large repository would take longer than all the rest. So the text of a module is searched
// first, and only the arguments that it points to are walked.

import type { Module } from "../../config/module.js";
import { type ModulePart, partsOf } from "../../config/walk/parts.js";
import { type Site, walkPart } from "../../config/walk/sites.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";

/** The arguments of a part that give it a value. */
export const sitesOf = /* @__PURE__ */ memoize((part: ModulePart): readonly Site[] => {
  const sites: Site[] = [];
  const givesValue = ({ role, attribute, blocks }: Site): boolean =>
    role === "value" || (part.kind === "variable" && blocks.length === 1 && /^(?:default|type)$/.test(attribute.name));
  walkPart(part, { site: (site) => givesValue(site) && sites.push(site) });
  return sites;
});

/** JSON may spell any letter as an escape. */
function plainText(range: Range): string {
  if (!range.source.isJson) return textOf(range);
  return textOf(range).replace(/\\(?:u[\da-f]{4}|.)/gi, (escaped) =>
    /^\\[u/]/.test(escaped) ? JSON.parse(`"${escaped}"`) : " ",
  );
}

export function textOfSite({ attribute }: Site): string {
  return plainText(attribute);
}

function writtenAt(part: ModulePart): Range {
  return part.kind === "local" ? part.declaration.attribute : part.declaration.block;
}

/** The text of a block does not show what an override file puts into it, and in JSON it may not be in one piece. */
function hasPlainText({ files }: Module): boolean {
  return files.every(({ isOverride, source }) => !isOverride && !source.isJson);
}

function textOfPart(part: ModulePart, isPlain: boolean): string {
  return isPlain ? textOf(writtenAt(part)) : sitesOf(part).map(textOfSite).join("\n");
}

/** The arguments whose text fits a pattern. */
export function sitesMatching(module: Module, pattern: RegExp): Site[] {
  const isPlain = hasPlainText(module);
  const sources = new Set(
    module.files.map(({ source }) => source).filter(({ text }) => !isPlain || pattern.test(text)),
  );
  if (sources.size === 0) return [];
  return partsOf(module)
    .filter((part) => sources.has(writtenAt(part).source) && pattern.test(textOfPart(part, isPlain)))
    .flatMap((part) => sitesOf(part).filter((site) => pattern.test(textOfSite(site))));
}

const partsByName = /* @__PURE__ */ memoize((module: Module) => {
  const isPlain = hasPlainText(module);
  const index = new Map<string, ModulePart[]>();
  for (const part of partsOf(module)) {
    const names = textOfPart(part, isPlain).match(/\.\s*[\w\u0080-\uffff-]+/g) ?? [];
    for (const name of new Set(names)) addToGroup(index, name.slice(1).trimStart(), part);
  }
  return index;
});

/** The arguments that may refer to something of this name. */
export function sitesNaming(module: Module, name: string): Site[] {
  const parts = partsByName(module).get(name) ?? [];
  return parts.flatMap((part) => sitesOf(part).filter((site) => textOfSite(site).includes(name)));
}
