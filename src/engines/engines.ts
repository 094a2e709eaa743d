import type { Engine, EngineName } from "./engine.js";
import { OPENTOFU } from "./opentofu.js";
import { TERRAFORM } from "./terraform.js";

export type { Engine, EngineName };

export const ENGINES: Readonly<Record<EngineName, Engine>> = { terraform: TERRAFORM, opentofu: OPENTOFU };

export const ENGINE_NAMES: readonly EngineName[] = ["terraform", "opentofu"];

/** The engine that applies where nothing speaks for one. */
export const DEFAULT_ENGINE: EngineName = "terraform";

export function otherEngine(engine: Engine): Engine {
  return engine.name === "terraform" ? ENGINES.opentofu : ENGINES.terraform;
}

/** A sentence for a mistake that is none to the other engine. */
export function otherEngineAdvice(engine: Engine): string {
  const other = otherEngine(engine);
  return `Only ${other.title} accepts this; if that is your engine, pass --engine ${other.name}.`;
}
