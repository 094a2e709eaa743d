import { pinOf } from "../../load/pins.js";
import { explain } from "../../requirements/explain.js";
import { someOf } from "../../util/some-of.js";
import { quote } from "../../util/wording.js";
import { describeOrigin } from "../conflicts.js";
import { builtInRule } from "../rule.js";

/** Each locked version must meet the constraints of all modules. */
export const lockVersionMismatch = builtInRule("lock-version-mismatch", {
  root({ lockFile, requirements, engine }, report) {
    for (const [fqn, requirement] of requirements) {
      const pin = pinOf(lockFile, requirement.provider, engine);
      if (!pin || requirement.allows(pin.version)) continue;
      const { version, versionRange } = pin;
      const blockers = explain(requirement, version).lines.filter(({ blocks }) => blocks);
      const reason =
        blockers.length > 0
          ? `does not meet ${someOf(blockers, describeOrigin)}`
          : "can be chosen only by an exact constraint";
      report(
        versionRange,
        `${fqn} is locked at ${version}, which ${reason}. Run "tftree lock --upgrade=${requirement.provider.display(engine)}", or change the constraints.`,
        blockers.map(({ constraints, range }) => ({ message: `${quote(constraints.text)} rules it out`, range })),
      );
    }
  },
});
