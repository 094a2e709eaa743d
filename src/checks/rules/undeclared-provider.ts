import { quote } from "../../util/wording.js";
import { functionUses, undeclaredProviders } from "../provider-uses.js";
import { builtInRule } from "../rule.js";

/** A module should list each provider that it uses in `required_providers`. */
export const undeclaredProvider = builtInRule("undeclared-provider", {
  fixable: true,
  root({ nodes, isDownloaded, isNew, sourceFixes }, report) {
    for (const { module } of nodes.filter((node) => !isDownloaded(node) && isNew(node.module, "undeclared-provider"))) {
      for (const [name, range] of undeclaredProviders(module)) {
        const effect = functionUses(module).has(name)
          ? "its functions cannot be called"
          : `it is taken for ${module.providerFor(name).display(module.engine)}`;
        const detail = `This module does not declare ${quote(name)}, so ${effect}. Add it to "required_providers".`;
        report(range, detail, sourceFixes?.(name, [module]));
      }
    }
  },
});
