import type { Provider } from "../addresses/provider.js";
import { formatResourceAddress } from "../addresses/target.js";
import type { Import } from "../config/blocks/import.js";
import type { Module } from "../config/module.js";
import type { TestFile } from "../config/test-files/test-file.js";
import type { Range } from "../diagnostics/source.js";
import { ENGINES } from "../engines/engines.js";
import { memoize } from "../util/memoize.js";
import { Constraints } from "../versions/constraints.js";

/** One reason why a module needs a provider. */
export interface Need {
  readonly provider: Provider;
  /** An entry of `required_providers`, a `provider` block, or the first use of a provider that is not declared. */
  readonly kind: "declared" | "provider-block" | "implied";
  readonly localName: string;
  readonly constraints: Constraints;
  /** The constraint, or the declaration if it has none. */
  readonly range: Range;
}

/** What a module needs by itself, wherever it is called. */
export const needsOf = /* @__PURE__ */ memoize(findNeeds);

function findNeeds(module: Module): Need[] {
  const needs: Need[] = [];
  const named = new Set<string>();
  const add = (
    kind: Need["kind"],
    localName: string,
    provider: Provider,
    place: { range: Range; constraints?: Constraints },
  ): void => {
    if (named.has(localName) && !place.constraints) return;
    named.add(localName);
    needs.push({
      provider,
      kind,
      localName,
      constraints: place.constraints ?? Constraints.none("provider"),
      range: place.range,
    });
  };
  for (const entry of module.requiredProviders.values())
    add("declared", entry.name, entry.provider, entry.version ?? entry);
  for (const block of module.providerConfigurations.values())
    add("provider-block", block.name, block.provider, block.version ?? block);
  const imports = module.imports.filter((item) => impliesProvider(item, module));
  for (const users of [module.resources, module.actions, imports]) {
    for (const user of users.values()) add("implied", user.providerName, user.provider, user);
  }
  return needs;
}

/** To Terraform, an import brings in a provider only if it is to generate the resource block. */
function impliesProvider({ to }: Import, module: Module): boolean {
  if (ENGINES[module.engine].importsAlwaysImplyProvider) return true;
  return to.modules.length === 0 && !module.resources.has(formatResourceAddress(to.resource));
}

/** What a test file of `root` needs besides the modules of its runs. */
export function needsOfTest(file: TestFile, root: Module): Need[] {
  if (!ENGINES[root.engine].testProvidersAreRequired) return [];
  return file.providers.map(({ name, version, range }) => ({
    provider: root.providerFor(name),
    kind: "provider-block",
    localName: name,
    constraints: version?.constraints ?? Constraints.none("provider"),
    range: version?.range ?? range,
  }));
}
