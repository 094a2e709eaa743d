import type { ProviderSchema } from "../../config/schemas/schema-types.js";

/** A major version of the plugin protocol that today's engines speak. */
export type Protocol = 5 | 6;
export const PROTOCOLS: readonly Protocol[] = [5, 6];

/** What a running provider said about itself on starting. */
export interface PluginInfo {
  readonly protocol: Protocol;
}

/** A running provider. Nothing here can configure it, so it has no reason to contact anything. */
export interface ProviderPlugin {
  info(): Promise<PluginInfo>;
  schema(): Promise<ProviderSchema>;
  /** Makes the calls that are under way, and all later ones, fail. */
  cancel(): Promise<void>;
  /** Ends the provider. It may be called at any time, and more than once. */
  close(): Promise<void>;
}

/** Why a provider or its package could not be used. The message is one or more full sentences. */
export class PluginError extends Error {
  override readonly name = "PluginError";
}
