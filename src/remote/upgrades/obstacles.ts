import { formatRange } from "../../diagnostics/source.js";
import { moduleName } from "./calls.js";
import type { Move } from "./module-moves.js";
import type { RootPlan } from "./root-plan.js";
import type { UpgradeObstacle } from "./types.js";

function moveObstacle({ call, suggestion, change }: Move, goal: string): UpgradeObstacle | undefined {
  const {
    address,
    source,
    range,
    outcome,
    version,
    needed,
    note,
    rejected: [rejection],
  } = suggestion;
  const because = (reason: UpgradeObstacle["reason"], message: string): UpgradeObstacle => ({ reason, message, range });
  const module = moduleName(source);
  if (needed)
    return because("interface", `${module} admits ${goal} from ${needed.version} on, which has another interface.`);
  if (outcome === "not-registry")
    return because("module", `${module} rules out ${goal}, and no other release can be tried: ${note}.`);
  if (outcome === "no-release") {
    const why = rejection
      ? `${module} ${rejection.version} admits ${goal}, but will not do. ${rejection.reason}`
      : `No newer release of ${module} admits ${goal} and fits the other modules.`;
    return because("module", why);
  }
  if (!change)
    return because("module", `What is installed for ${address} is out of date. Run "tftree get --upgrade" first.`);
  if (!change.isComputed) return undefined;
  const place = formatRange(call.block?.version?.expression ?? range);
  return because(
    "computed",
    `${module} has to move to ${version}, but its release is computed at ${place}. Change that by hand.`,
  );
}

/** What keeps a root from moving, whatever other roots do. `goal` is the provider and version in words. */
export function obstaclesOf({ moves, release, failures }: RootPlan, goal: string): UpgradeObstacle[] {
  const obstacles = moves.flatMap((move) => moveObstacle(move, goal) ?? []);
  // A release that could not be looked at may be the oldest that does.
  if (failures.length > 0)
    return [{ reason: "unreadable", message: "Some releases of its remote modules could not be read." }];
  if (release || obstacles.length > 0) return obstacles;
  return [{ reason: "version", message: `Its remote modules agree on no release of ${goal}.` }];
}
