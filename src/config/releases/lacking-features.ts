import { ENGINES } from "../../engines/engines.js";
import type { FeatureName } from "../../engines/features.js";
import { memoize } from "../../util/memoize.js";
import type { Config } from "../config.js";
import type { Module } from "../module.js";
import { blockFeatures } from "./block-features.js";
import { expressionFeatures } from "./expression-features.js";
import { type FeatureUse, isLacking } from "./feature-use.js";

const usesByRelease = /* @__PURE__ */ memoize((module: Module) =>
  memoize((release: string) => {
    const engine = ENGINES[module.engine];
    return [
      ...module.files.flatMap((file) => file.features),
      ...blockFeatures(module, engine, release),
      ...expressionFeatures(module, engine, release),
    ].filter((use) => isLacking(use, engine, release));
  }),
);

export function lackingInModule(module: Module, release: string): readonly FeatureUse[] {
  return usesByRelease(module)(release);
}

/** The engines look at these in the root module alone. */
const ROOT_ONLY: readonly FeatureName[] = [
  "oci-backend",
  "computed-backend",
  "computed-encryption",
  "external-encryption",
  "azure-key-provider",
];

/** The features that show only once a call has been followed. */
function featuresOfPlace({ module, root, parent, call, source, versionConstraints }: Config): FeatureUse[] {
  const uses: FeatureUse[] = [];
  const importing = root.call ? "import-in-test" : "import-in-child";
  for (const { range } of module.imports) uses.push({ feature: importing, range });
  if (call?.version && source && !versionConstraints)
    uses.push({ feature: "null-version", range: call.version.expression });
  if (call?.source && source?.kind === "remote") {
    if (source.getter === "oci") uses.push({ feature: "oci-source", range: call.source.expression });
    if (!parent) uses.push({ feature: "remote-test-source", range: call.source.expression });
  }
  return uses;
}

/** Where one module of a tree uses what a release of its engine lacks. That may include what only the other engine has. */
export function lackingFeatures(node: Config, release: string): readonly FeatureUse[] {
  const uses = lackingInModule(node.module, release);
  if (!node.call) return uses;
  return [
    ...uses.filter(({ feature }) => !ROOT_ONLY.includes(feature)),
    ...featuresOfPlace(node).filter((use) => isLacking(use, ENGINES[node.module.engine], release)),
  ];
}
