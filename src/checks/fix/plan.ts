import { resolve } from "node:path";
import { impliedProvider } from "../../addresses/provider.js";
import type { Module } from "../../config/module.js";
import { diskFileSystem } from "../../load/file-system.js";
import { Loader, type LoadOptions } from "../../load/loader.js";
import { MemoryFileSystem } from "../../load/memory-file-system.js";
import { sortedBy } from "../../util/order.js";
import type { CheckOptions } from "../checker.js";
import { isIgnored } from "../ignore-comments.js";
import { isHashiCorpProvider, type NameInDoubt, namesInDoubt } from "../provider-sources.js";
import { factsOf, type RootFacts } from "../root-context.js";
import { declareProviders, type Fix } from "./declare-providers.js";

/** What to write for one local name of one module. */
interface Proposal {
  readonly module: Module;
  /** What the roots that use the module take the name for. */
  readonly sources: Set<string>;
  /** Whether it has a finding that is not turned off. */
  wanted: boolean;
}

/** By folder, then by local name. */
type Proposals = Map<string, Map<string, Proposal>>;

/**
 * The changes that mend `undeclared-provider` and `provider-source-mismatch` in the local modules of some roots,
 * wherever those roots agree on one source. It writes nothing: see `applyFix` and `formatFix`.
 */
export function planFixes(
  directories: string | readonly string[],
  options: Pick<CheckOptions, "disable"> & LoadOptions = {},
): Fix[] {
  const fileSystem = new MemoryFileSystem({}, options.fileSystem ?? diskFileSystem);
  const planned = new Map<string, Fix>();
  const tried = new Set<string>();
  // A source given to a shared module can settle the same name in another root, so go on until nothing is left.
  for (let size = -1; size < tried.size; ) {
    size = tried.size;
    const loader = new Loader({ ...options, fileSystem });
    const proposals: Proposals = new Map();
    for (const directory of [directories].flat()) {
      propose(factsOf(loader.readConfig(resolve(directory)), loader), options.disable ?? [], proposals);
    }
    for (const [folder, byName] of proposals) {
      const settled = sortedBy(byName, ([name]) => name).filter(
        ([name, { wanted, sources }]) => wanted && sources.size === 1 && !tried.has(`${folder}:${name}`),
      );
      for (const [name] of settled) tried.add(`${folder}:${name}`);
      const module = settled[0]?.[1].module;
      const sources = new Map(settled.map(([name, proposal]) => [name, [...proposal.sources].join()]));
      for (const fix of module ? declareProviders(module, sources, loader.files) : []) {
        planned.set(fix.path, { ...(planned.get(fix.path) ?? fix), after: fix.after });
        fileSystem.write(fix.path, fix.after);
      }
    }
  }
  return sortedBy(planned.values(), ({ path }) => path);
}

function propose(root: RootFacts, disabled: readonly string[], proposals: Proposals): void {
  for (const doubt of namesInDoubt(root)) {
    const { name, declared } = doubt;
    const sources = likelySources(doubt, root);
    const mismatch = [...declared.keys()].some((fqn) => fqn !== impliedProvider(name, root.engine).toString());
    // A mismatch that is turned off is meant, and declaring the other source would change the provider.
    const code = mismatch ? "provider-source-mismatch" : "undeclared-provider";
    for (const { node, range } of doubt.fallbacks) {
      if (root.isDownloaded(node)) continue;
      const { module } = node;
      const byName = proposals.get(module.directory) ?? new Map<string, Proposal>();
      const proposal = byName.get(name) ?? { module, sources: new Set(), wanted: false };
      proposals.set(module.directory, byName.set(name, proposal));
      for (const source of sources) proposal.sources.add(source);
      const isFinding = mismatch || !module.requiredProviders.has(name);
      proposal.wanted ||= isFinding && !disabled.includes(code) && !isIgnored(code, range);
    }
  }
}

/** What the tree declares for a name, and the implied provider where that is known to exist and may be meant. */
function likelySources({ name, declared }: NameInDoubt, { config, engine, lockFile }: RootFacts): string[] {
  const implied = impliedProvider(name, engine);
  const sources = Array.from(declared.values(), ({ provider }) => provider);
  const exists = implied.isBuiltIn || isHashiCorpProvider(name) || lockFile?.entries.has(implied.toString());
  // The root speaks for its tree. One module that prefers a fork of "aws" does not speak for the others.
  if (exists && config.module.requiredProviders.get(name)?.source === undefined) sources.push(implied);
  return sources.map((provider) => provider.display(engine));
}
