import { ignoreProblems, type Report } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import type { Engine } from "../engines/engines.js";
import type { Block } from "../hcl/syntax.js";
import { didYouMean, quote } from "../util/wording.js";
import { decodeAction } from "./blocks/action.js";
import { decodeModuleCall, type ModuleCall } from "./blocks/module-call.js";
import { decodeOutput } from "./blocks/named-values.js";
import { decodeProvider, type ProviderBlock } from "./blocks/provider.js";
import { decodeResource } from "./blocks/resource.js";
import { decodeVariable, fitDefault, type Variable } from "./blocks/variable.js";
import type { Declarations } from "./declarations.js";
import { type Declaration, Decoder } from "./decoder.js";
import type { File } from "./file.js";
import { overlay } from "./overlay.js";

function mergedProvider(block: Block, decoder: Decoder, base: ProviderBlock): ProviderBlock | undefined {
  const merged = decodeProvider(block, decoder);
  return merged && { ...merged, forEach: base.forEach, isOverridden: true };
}

/** A new type applies to the default as the old type has already converted it. */
function mergedVariable(block: Block, decoder: Decoder, base: Variable, override: Variable): Variable {
  if (!override.type || !base.type || !base.default || override.default) return decodeVariable(block, decoder);
  const merged = decodeVariable(block, new Decoder(decoder.engine, ignoreProblems));
  return { ...merged, default: fitDefault(base.default, override.type, merged.nullable, block.header, decoder) };
}

/** An override cannot set `enabled`, and its empty `providers` replaces nothing. */
function mergedCall(block: Block, decoder: Decoder, base: ModuleCall, override: ModuleCall): ModuleCall {
  const providers = override.providers.length > 0 ? override.providers : base.providers;
  return {
    ...decodeModuleCall(block, decoder),
    providers,
    enabled: base.enabled,
    originalBody: base.originalBody ?? base.body,
  };
}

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
    decode: (block: Block, decoder: Decoder, base: T, override: T) => T | undefined,
  ): void => {
    if (!hasBase(known, key, item.range)) return;
    const base = known.get(key) as T;
    // Both halves have been checked already. Only a default and a type from different files can newly clash.
    const decoder = new Decoder(engine, (code, _range, detail) => {
      if (code === "invalid-default")
        report(code, item.range, detail, [{ message: "This is the original", range: base.range }]);
    });
    known.set(key, decode(overlay(base.block, item.block), decoder, base, item) ?? base);
  };

  for (const item of file.providers) {
    // A default configuration exists even where no block declares it.
    if (item.alias === undefined && !all.providers.has(item.address)) all.providers.set(item.address, item);
    else override(all.providers, item.address, item, mergedProvider);
  }
  for (const item of file.variables) override(all.variables, item.name, item, mergedVariable);
  for (const item of file.outputs) override(all.outputs, item.name, item, decodeOutput);
  for (const item of file.calls) override(all.calls, item.name, item, mergedCall);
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
