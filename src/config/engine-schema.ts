import { type Engine, otherEngineAdvice } from "../engines/engines.js";
import { FEATURE_NAMES, FEATURES, type FeatureName } from "../engines/features.js";
import { hasFeature } from "../engines/releases.js";
import type { Schema } from "../hcl/schema.js";
import { memoize } from "../util/memoize.js";

/** What a block may hold in any release of either engine. Features name its arguments and blocks by its `place`. */
export interface BlockSchema extends Schema {
  readonly place?: string;
}

/** What a block may hold in the newest release of one engine. */
export interface EngineSchema extends Schema {
  /** By argument or block type, the feature that brought it. */
  readonly features?: ReadonlyMap<string, FeatureName>;
}

const FEATURES_BY_SYNTAX = new Map(
  FEATURE_NAMES.flatMap((feature) => (FEATURES[feature].syntax ?? []).map((written) => [written, feature] as const)),
);

const narrowed = /* @__PURE__ */ memoize((shared: BlockSchema) => memoize((engine: Engine) => narrow(shared, engine)));

export function schemaFor(engine: Engine, shared: BlockSchema): EngineSchema {
  return shared.place === undefined ? shared : narrowed(shared)(engine);
}

function narrow(
  { place, attributes = [], blocks = {}, required, open, explain }: BlockSchema,
  engine: Engine,
): EngineSchema {
  const features = new Map<string, FeatureName>();
  const foreign = new Set<string>();
  for (const name of [...attributes, ...Object.keys(blocks)]) {
    const feature = FEATURES_BY_SYNTAX.get(`${place}.${name}`);
    if (feature && hasFeature(engine, feature)) features.set(name, feature);
    else if (feature) foreign.add(name);
  }
  return {
    attributes: attributes.filter((name) => !foreign.has(name)),
    blocks: Object.fromEntries(Object.entries(blocks).filter(([type]) => !foreign.has(type))),
    required: required ?? [],
    open: open ?? false,
    explain: (name) => (foreign.has(name) ? otherEngineAdvice(engine) : explain?.(name)),
    features,
  };
}
