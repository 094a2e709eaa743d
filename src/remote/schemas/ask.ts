import type { ProviderSchema } from "../../config/schemas/schema-types.js";
import { quote } from "../../util/wording.js";
import { PluginError, type ProviderPlugin } from "./plugin.js";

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
