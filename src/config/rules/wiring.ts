import { formatLocalProvider, impliedProvider, Provider } from "../../addresses/provider.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { didYouMean, quote } from "../../util/wording.js";
import type { ModuleCall, PassedProvider } from "../blocks/module-call.js";
import { isEmptyProviderBlock } from "../blocks/provider.js";
import type { TestConfig } from "../config.js";
import type { Module, ProviderConfiguration } from "../module.js";

function configured(module: Module, address: string): ProviderConfiguration | undefined {
  const block = module.providerConfigurations.get(address);
  return block && !isEmptyProviderBlock(block) ? block : undefined;
}

/** In a `providers` map, even an undeclared "terraform" is taken for a provider of the `hashicorp` namespace. */
function passedType({ requiredProviders, engine }: Module, name: string): Provider {
  return requiredProviders.get(name)?.provider ?? new Provider(ENGINES[engine].defaultHost, "hashicorp", name);
}

/** What a call passes must fit what its child declares and configures. */
export function checkPassedProviders(parent: Module, call: ModuleCall, child: Module, report: Report): void {
  if (call.body.truncated) return;
  const passed = new Set(call.providers.map(({ inChild }) => formatLocalProvider(inChild)));
  const expected = new Set<string>();
  for (const entry of child.requiredProviders.values()) {
    expected.add(entry.name);
    for (const address of entry.aliases.map(formatLocalProvider)) {
      expected.add(address);
      if (passed.has(address) || configured(child, address)) continue;
      const detail = `The module expects the configuration ${address} from its caller. Add providers = { ${address} = … }.`;
      report("missing-provider-configuration", call.range, detail, [
        { message: "It is declared here", range: entry.range },
      ]);
    }
  }
  for (const item of call.providers) checkPassedProvider(parent, item, child, expected, report);

  for (const inner of child.calls.values()) {
    for (const { name, alias, range } of inner.providers.map(({ inParent }) => inParent)) {
      if (alias !== undefined || !child.requiredProviders.has(name) || passed.has(name) || configured(child, name))
        continue;
      const detail = `The module passes ${name} on to another, but is not given it explicitly. Add providers = { ${name} = … }.`;
      report("provider-not-passed", call.range, detail, [{ message: "It is passed on here", range }]);
    }
  }
}

function checkPassedProvider(
  parent: Module,
  { inChild, inParent }: PassedProvider,
  child: Module,
  expected: ReadonlySet<string>,
  report: Report,
): void {
  const address = formatLocalProvider(inChild);
  const wanted = passedType(child, inChild.name);
  const own = child.providerConfigurations.get(address);
  if (own && !isEmptyProviderBlock(own)) {
    const detail = `The module configures ${address} itself, so a caller cannot replace it. Remove one of the two.`;
    report("provider-already-configured", inChild.range, detail, [
      { message: "It is configured here", range: own.range },
    ]);
  }
  if (!expected.has(address) && !(own && isEmptyProviderBlock(own))) {
    const advice =
      inChild.alias === undefined
        ? 'its "required_providers"'
        : `the "configuration_aliases" of its entry for ${inChild.name}`;
    const detail = `The module does not declare ${address}. Add it to ${advice}.${didYouMean(address, expected)}`;
    const isDefault = wanted.host === ENGINES[child.engine].defaultHost && wanted.namespace === "hashicorp";
    report(isDefault ? "undeclared-passed-provider" : "unexpected-provider-configuration", inChild.range, detail);
  }
  // The engines look up the child's name in the caller first, and only then the name that is really passed.
  const given = parent.requiredProviders.get(address)?.provider ?? passedType(parent, inParent.name);
  if (!given.equals(wanted)) {
    const entry = child.requiredProviders.get(inChild.name);
    const detail = `In the module, ${quote(inChild.name)} is ${wanted}, but the caller's is ${given}. Give both the same source in "required_providers".`;
    report(
      "provider-type-mismatch",
      inChild.range,
      detail,
      entry ? [{ message: "The module declares it here", range: entry.range }] : [],
    );
  }
}

/** OpenTofu resolves no provider types once a called module fails to load, and then refuses aliases outside `hashicorp`. */
export function reportLostProviderTypes(call: ModuleCall, child: Module, report: Report): void {
  for (const { inChild, inParent } of call.providers) {
    if (
      inChild.alias === undefined ||
      child.providerFor(inChild.name).equals(impliedProvider(inParent.name, child.engine))
    )
      continue;
    const detail =
      "OpenTofu reports a type mismatch here for as long as any called module fails to load. Mend that one, and leave this line.";
    report("provider-type-lost", inChild.range, detail);
  }
}

/** A module should declare the default configurations that it passes on. */
export function checkPassedNames(module: Module, report: Report): void {
  for (const call of module.calls.values()) {
    for (const { name, alias, range } of call.providers.map(({ inParent }) => inParent)) {
      if (alias !== undefined || module.requiredProviders.has(name) || configured(module, name)) continue;
      const detail = `This module does not declare ${quote(name)}, so it is taken for ${module.providerFor(name)}. Add it to "required_providers".`;
      report("undeclared-passed-provider", range, detail + didYouMean(name, module.requiredProviders.keys()));
    }
  }
}

/** The argument of a call that forbids provider blocks in every module below it. */
export function forbidsProviderBlocks(call: ModuleCall): Range | undefined {
  return (call.count ?? call.forEach ?? call.enabled)?.expression ?? call.dependsOn[0];
}

/** `forbiddenBy` is what `forbidsProviderBlocks` gave for the nearest call above that has such an argument. */
export function checkChildProviderBlocks(child: Module, forbiddenBy: Range | undefined, report: Report): void {
  for (const block of child.providerConfigurations.values()) {
    if (isEmptyProviderBlock(block)) {
      const reason = block.isOverridden
        ? "The engine takes an overridden block for an empty one."
        : "An empty block in a called module does nothing.";
      const detail = `${reason} Declare ${block.address} in "required_providers" and remove the block.`;
      report("empty-provider-block", block.range, detail);
    } else if (forbiddenBy) {
      const detail = `A module below this call configures ${block.address} itself, which rules out count, for_each, enabled and depends_on. Move the provider block to the root.`;
      report("provider-block-below-repetition", forbiddenBy, detail, [
        { message: "The provider block is here", range: block.range },
      ]);
    }
  }
}

/** The addresses of the configurations that a module declares or expects, each with its local name. */
function expectedBy(module: Module): (readonly [address: string, name: string])[] {
  return [
    ...[...module.requiredProviders.values()].flatMap(({ name, aliases }) =>
      [name, ...aliases.map(formatLocalProvider)].map((address) => [address, name] as const),
    ),
    ...[...module.providerConfigurations.values()].map(({ address, name }) => [address, name] as const),
  ];
}

/** A provider of a test file takes its type from the first run that uses it. Later runs of the root module must agree. */
export function checkTestProviders({ file, runs }: TestConfig, root: Module, report: Report): void {
  const blocks = [...file.providers, ...(ENGINES[root.engine].typedMockProviders ? file.mockProviders : [])];
  const names = new Set(blocks.map(({ name }) => name));
  const byAddress = new Map(blocks.map((block) => [block.address, block]));
  const types = new Map<string, { readonly provider: Provider; readonly run: Range }>();

  for (const run of file.runs) {
    const module = run.call ? runs.get(run.name)?.module : root;
    const use = (name: string, provider: Provider, blamed: Range | undefined): void => {
      const first = types.get(name);
      if (!first && names.has(name)) types.set(name, { provider, run: run.range });
      if (!first || !blamed || run.call || first.provider.equals(provider)) return;
      const detail = `This file's ${quote(name)} is ${first.provider}, but run ${quote(run.name)} needs ${provider}. Give that run another provider, through "providers".`;
      report("provider-type-mismatch", blamed, detail, [{ message: "This run decided its type", range: first.run }]);
    };
    if (!module) continue;
    for (const { inChild, inParent } of run.providers)
      use(inParent.name, module.providerFor(inChild.name), inChild.range);
    if (run.providers.length > 0) continue;
    for (const [address, name] of expectedBy(module))
      use(name, module.providerFor(name), byAddress.get(address)?.range);
  }
}
