import type { Report } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { didYouMean, quote } from "../diagnostics/wording.js";
import type { Block } from "../hcl/syntax.js";
import { decodeAction } from "./blocks/action.js";
import { decodeModuleCall } from "./blocks/module-call.js";
import { decodeOutput } from "./blocks/output.js";
import { decodeProvider } from "./blocks/provider.js";
import { decodeResource } from "./blocks/resource.js";
import { decodeVariable } from "./blocks/variable.js";
import type { Declarations } from "./declarations.js";
import { type Declaration, Decoder } from "./decoder.js";
import type { Engine } from "./engines.js";
import type { File } from "./file.js";
import { overlay } from "./overlay.js";

/** Lays each block of an override file over the block that it names, and decodes the result anew. */
export function applyOverrides(all: Declarations, file: File, engine: Engine, report: Report): void {
  const hasBase = (known: ReadonlyMap<string, unknown>, key: string, range: Range): boolean => {
    if (known.has(key)) return true;
    const detail = `No ordinary file of this module declares ${quote(key)}, so there is nothing to override.`;
    report("override-without-base", range, detail + didYouMean(key, known.keys()));
    return false;
  };
  const override = <T extends Declaration>(
    known: Map<string, T>,
    key: string,
    item: T,
    decode: (block: Block, decoder: Decoder) => T | undefined,
  ): void => {
    if (!hasBase(known, key, item.range)) return;
    const base = known.get(key) as T;
    // Both halves have been checked already. Only a default and a type from different files can newly clash.
    const decoder = new Decoder(engine, (code, _range, detail) => {
      if (code === "invalid-default")
        report(code, item.range, detail, [{ message: "This is the original", range: base.range }]);
    });
    known.set(key, decode(overlay(base.block, item.block), decoder) ?? base);
  };

  for (const item of file.providers) {
    // A default configuration exists even where no block declares it.
    if (item.alias === undefined && !all.providers.has(item.address)) all.providers.set(item.address, item);
    else override(all.providers, item.address, item, decodeProvider);
  }
  for (const item of file.variables) override(all.variables, item.name, item, decodeVariable);
  for (const item of file.outputs) override(all.outputs, item.name, item, decodeOutput);
  for (const item of file.calls) {
    const base = all.calls.get(item.name);
    // An empty map replaces nothing.
    const providers = item.providers.length > 0 ? item.providers : (base?.providers ?? []);
    const originalBody = base?.originalBody ?? base?.body;
    override(all.calls, item.name, item, (block, decoder) => ({
      ...decodeModuleCall(block, decoder),
      providers,
      originalBody,
    }));
  }
  for (const item of file.actions) override(all.actions, item.address, item, decodeAction);
  for (const item of file.resources) {
    if (item.mode !== "ephemeral" || engine.strictEphemeral)
      override(all.resources, item.address, item, decodeResource);
  }
  for (const item of file.locals) if (hasBase(all.locals, item.name, item.range)) all.locals.set(item.name, item);
  for (const { block } of [
    ...file.checks,
    ...file.moved,
    ...file.imports,
    ...(engine.strictRemoved ? file.removed : []),
  ]) {
    report(
      "invalid-override",
      block.header,
      `A ${quote(block.type)} block cannot stand in an override file. Move it to an ordinary file.`,
    );
  }
}
