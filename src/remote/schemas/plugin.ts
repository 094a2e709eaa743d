import type { ProviderSchema } from "../../config/schemas/schema-types.js";
import { quote } from "../../util/wording.js";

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

/** How long to wait for a provider. */
export interface AskOptions {
  /** For its start and its answer together. 60 by default. */
  readonly timeoutSeconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Asks a running provider for its schema, and closes it whatever happens. */
export async function askForSchema(plugin: ProviderPlugin, options: AskOptions = {}): Promise<ProviderSchema> {
  const { timeoutSeconds = 60, signal } = options;
  let giveUp = (_reason: unknown): void => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = (reason) => {
      reject(reason);
      plugin.cancel().catch(() => {});
    };
  });
  const onAbort = (): void => giveUp(signal?.reason);
  const onTimeout = (): void => giveUp(new PluginError(`It did not answer within ${timeoutSeconds} s.`));
  const timer = setTimeout(onTimeout, Math.min(timeoutSeconds * 1000, 2 ** 31 - 1));
  signal?.addEventListener("abort", onAbort);
  try {
    signal?.throwIfAborted();
    return await Promise.race([givenUp, plugin.info().then(() => plugin.schema())]);
  } catch (thrown) {
    signal?.throwIfAborted();
    throw thrown instanceof PluginError
      ? thrown
      : new PluginError(`It failed: ${quote(`${thrown}`)}.`, { cause: thrown });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
    await plugin.close();
  }
}
