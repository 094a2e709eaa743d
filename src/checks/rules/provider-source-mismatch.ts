import { maskSource } from "../../addresses/module-source.js";
import { impliedProvider } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import { displayPath } from "../../util/paths.js";
import { listOf, quote, someOf } from "../../util/wording.js";
import { namesInDoubt } from "../provider-sources.js";
import { builtInRule } from "../rule.js";

const CODE = "provider-source-mismatch";
const MAX_LISTED = 50;

/** A source is not inherited: a module that gives none gets `hashicorp/NAME`, whatever its caller declares. */
export const providerSourceMismatch = builtInRule(CODE, {
  fixable: true,
  root(root, report) {
    for (const { name, fallbacks, declared } of namesInDoubt(root)) {
      const implied = impliedProvider(name, root.engine);
      const others = [...declared.values()].filter(({ provider }) => !provider.equals(implied));
      if (others.length === 0) continue;
      const sources = listOf(others.map(({ provider }) => provider.display(root.engine)));
      const offenders = fallbacks.filter(
        ({ node, range }) => root.isNew(node.module, `${CODE} ${name} ${sources}`) && !root.isOff(CODE, range),
      );
      const local = offenders.filter(({ node }) => !root.isDownloaded(node));
      const remote = offenders.filter(({ node }) => root.isDownloaded(node));
      const [first, ...rest] = [...local, ...remote];
      if (!first) continue;

      const sentences = [
        `With no source, ${quote(name)} means ${implied.display(root.engine)}, but this tree declares ${sources}.`,
        local.length > 0 &&
          `Give the source in the "required_providers" of these folders: ${someOf(local, ({ node }) => displayPath(node.module.directory), MAX_LISTED)}.`,
        remote.length > 0 &&
          `These remote modules must be fixed upstream: ${someOf(remote, ({ node }) => describeRemote(node), MAX_LISTED)}.`,
      ];
      const related = [
        ...others.map(({ provider, range }) => ({
          message: `${provider.display(root.engine)} is declared here`,
          range,
        })),
        ...rest.map(({ range }) => ({ message: "This module gives no source either", range })),
      ];
      const modules = local.map(({ node }) => node.module);
      report(first.range, sentences.filter(Boolean).join(" "), { related, ...root.sourceFixes?.(name, modules) });
    }
  },
});

/** A node, and the source of the package that it came in. */
function describeRemote(node: Config): string {
  let fetched = node;
  while (fetched.source?.kind === "local" && fetched.parent) fetched = fetched.parent;
  return `${node.address} (${maskSource(fetched.source?.normalized ?? "")})`;
}
