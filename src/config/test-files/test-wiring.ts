import type { Provider } from "../../addresses/provider.js";
import { formatLocalProvider } from "../../addresses/provider-configuration.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { quote } from "../../util/wording.js";
import type { TestConfig } from "../config.js";
import type { Module } from "../module.js";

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
