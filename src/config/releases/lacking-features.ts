import { ENGINES } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import type { Config } from "../config.js";
import type { Module } from "../module.js";
import { perModule } from "../per-module.js";
import { blockFeatures } from "./block-features.js";
import { expressionFeatures } from "./expression-features.js";
import { type FeatureUse, isLacking } from "./feature-use.js";

const usesByRelease = /* @__PURE__ */ perModule(() => new Map<string, readonly FeatureUse[]>());

function lackingInModule(module: Module, release: string): readonly FeatureUse[] {
  let uses = usesByRelease(module).get(release);
  if (!uses) {
    const engine = ENGINES[module.engine];
    uses = [
      ...module.files.flatMap((file) => file.features),
      ...blockFeatures(module, engine, release),
      ...expressionFeatures(module, engine, release),
    ].filter((use) => isLacking(use, engine, release));
    usesByRelease(module).set(release, uses);
  }
  return uses;
}

/** The engines look at these in the root module alone. */
const ROOT_ONLY = [
  "oci-backend",
  "computed-backend",
  "computed-encryption",
  "external-encryption",
  "azure-key-provider",
];

/** Where one module of a tree uses what a release of its engine lacks. That includes what only the other engine has. */
export function lackingFeatures({ module, parent, source, call }: Config, release: string): readonly FeatureUse[] {
  const uses = lackingInModule(module, release);
  if (!call) return uses;
  const byPosition: FeatureUse[] = parent
    ? module.imports.map(({ range }) => ({ feature: "import-in-child", range }))
    : [];
  if (call.source && source?.kind === "remote") {
    if (source.getter === "oci") byPosition.push({ feature: "oci-source", range: call.source.expression });
    if (!parent) byPosition.push({ feature: "remote-test-source", range: call.source.expression });
  }
  return [
    ...uses.filter(({ feature }) => !ROOT_ONLY.includes(feature)),
    ...byPosition.filter(({ feature }) => !hasFeature(ENGINES[module.engine], feature, release)),
  ];
}
