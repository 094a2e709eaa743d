import type { ProviderSchema } from "../config/schemas/schema-types.js";
import { PluginError, type PluginInfo, type ProviderPlugin } from "../remote/schemas/plugin.js";

/** Each hook replaces the method of its name. One that throws is a failure; one that never settles is a hang. */
export type ProviderHooks = {
  readonly [Method in keyof ProviderPlugin]?: () =>
    | ReturnType<ProviderPlugin[Method]>
    | Awaited<ReturnType<ProviderPlugin[Method]>>;
};

/** A provider in memory. By default it speaks protocol 6, has an empty schema, and can be cancelled like a real one. */
export class ScriptedProvider implements ProviderPlugin {
  /** The methods that were called, in order. */
  readonly calls: (keyof ProviderPlugin)[] = [];
  private interrupt = (): void => {};
  private readonly interruption = new Promise<PluginError>((resolve) => {
    this.interrupt = () => resolve(new PluginError("The call was cancelled."));
  });

  constructor(private readonly hooks: ProviderHooks = {}) {}

  info(): Promise<PluginInfo> {
    return this.answer("info", this.hooks.info ?? (() => ({ protocol: 6 })));
  }

  schema(): Promise<ProviderSchema> {
    const empty = (): ProviderSchema => ({ provider: { version: 0, block: { description_kind: "plain" } } });
    return this.answer("schema", this.hooks.schema ?? empty);
  }

  async cancel(): Promise<void> {
    this.calls.push("cancel");
    await (this.hooks.cancel ?? this.interrupt)();
  }

  async close(): Promise<void> {
    this.calls.push("close");
    await (this.hooks.close ?? this.interrupt)();
  }

  private async answer<T>(method: keyof ProviderPlugin, hook: () => T | Promise<T>): Promise<T> {
    this.calls.push(method);
    const result = await Promise.race([this.interruption, hook()]);
    if (result instanceof PluginError) throw result;
    return result;
  }
}
