import { type Range, span } from "../../diagnostics/source.js";
import { ENGINES, type Engine } from "../../engines/engines.js";
import type { FeatureName } from "../../engines/features.js";
import { hasFeature } from "../../engines/releases.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { callsIn, referencesInBody } from "../../hcl/references.js";
import { argumentNamed, readBody } from "../../hcl/schema.js";
import type { Block } from "../../hcl/syntax.js";
import type { Resource } from "../blocks/resource.js";
import { isComputed } from "../decoder.js";
import { isEngineOwnFile, withoutExtension } from "../file-names.js";
import type { Module } from "../module.js";
import type { FeatureUse } from "./feature-use.js";

function builtInResources({ resources }: Module): Resource[] {
  return [...resources.values()].filter(({ type, provider }) => type === "terraform_data" && provider.isBuiltIn);
}

function encryptionParts({ encryption }: Module): Block[] {
  return [...(encryption?.parts.values() ?? [])];
}

/** A release that does not read an engine's own file reads its namesake instead, if there is one. */
function filesWithoutNamesake({ files, hiddenFiles, engine }: Module): Range[] {
  const hidden = new Set(hiddenFiles.map(withoutExtension));
  return files
    .map(({ source }) => source)
    .filter(({ filename }) => isEngineOwnFile(filename, ENGINES[engine]) && !hidden.has(withoutExtension(filename)))
    .map((source) => ({ source, start: source.contentStart, end: source.contentStart }));
}

/** The features that a decoder would pay for in every run if it looked for them, each with the way to find its uses. */
const FINDERS: Partial<Record<FeatureName, (module: Module) => Iterable<Range | undefined>>> = {
  "tofu-files": filesWithoutNamesake,
  "optional-attributes": ({ variables }) =>
    Array.from(variables.values(), ({ block }) => {
      const type = argumentNamed(block.body, "type");
      return type && callsIn(peekExpression(type)).find(({ name }) => name === "optional");
    }),
  "terraform-data": (module) => builtInResources(module).map(({ range }) => range),
  "terraform-data-store": (module) =>
    builtInResources(module).map(({ body }) => readBody(body, { blocks: { store: [] }, open: true }).blocks[0]?.header),
  "quiet-provisioner": ({ resources }) =>
    [...resources.values()]
      .flatMap(({ provisioners }) => provisioners)
      .filter(({ type }) => type === "local-exec")
      .map(({ body }) => argumentNamed(body, "quiet")?.nameRange),
  "moved-across-types": ({ moved }) =>
    moved.filter(({ from, to }) => from.resource?.type !== to.resource?.type).map(({ range }) => range),
  "oci-backend": ({ backend }) => (backend?.type === "oci" ? [backend.range] : []),
  "computed-backend": ({ backend }) =>
    backend?.block.body.attributes.map(({ expression }) => expression).filter(isComputed) ?? [],
  "computed-encryption": (module) =>
    encryptionParts(module)
      .flatMap(({ body }) => referencesInBody(body))
      .filter(({ root }) => root === "var" || root === "local"),
  "external-encryption": (module) =>
    encryptionParts(module).map(({ labels, header, body }) =>
      labels[0] === "external" ? header : argumentNamed(body, "chain")?.nameRange,
    ),
  "azure-key-provider": (module) =>
    encryptionParts(module)
      .filter(({ labels }) => labels[0] === "azure_vault")
      .map(({ header }) => header),
};

/** Where the blocks of a module use what a release lacks. */
export function blockFeatures(module: Module, engine: Engine, release: string): FeatureUse[] {
  const uses: FeatureUse[] = [];
  for (const feature of Object.keys(FINDERS) as FeatureName[]) {
    if (hasFeature(engine, feature, release)) continue;
    for (const range of FINDERS[feature]?.(module) ?? []) if (range) uses.push({ feature, range: span(range) });
  }
  return uses;
}
