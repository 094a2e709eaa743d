import picomatch from "picomatch";
import type { Target } from "../../addresses/target.js";
import { parseAddress } from "../../addresses/target.js";
import { instancesOf } from "../../instances/instances.js";
import { type ListingFilter, listInstances } from "../../instances/listing.js";
import type { RootOutcome } from "../../reports/json/common.js";
import { outcomeOf, resourcesJsonText } from "../../reports/resources/json.js";
import {
  deploymentsHint,
  managedTypes,
  type PlanContents,
  resourcesSummary,
  resourcesToText,
} from "../../reports/resources/text.js";
import { Problem } from "../../util/wording.js";
import { stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { DEPLOYMENT_OPTIONS, ONLY_ROOTS_OPTIONS, SINCE_OPTIONS, sinceOf } from "../steps/options.js";
import { printRoots } from "../steps/print.js";
import { openRoots } from "../steps/roots.js";
import { SCHEMAS_OPTIONS, schemasFor } from "../steps/schemas.js";

type PlanTable = RootOutcome & PlanContents & { readonly text: string; readonly deployment: string | undefined };

function addressOption(text: string): Target {
  const target = parseAddress(text);
  if (target instanceof Problem) throw new UsageError(`--address: ${target.message}`);
  return target;
}

function filterOf(run: Run): ListingFilter {
  const types = run.values("type");
  if (types.includes("")) throw new UsageError("Write --type as a resource type, such as aws_vpc or 'aws_iam_*'.");
  return {
    hasType: types.length > 0 ? picomatch(types) : () => true,
    addresses: run.values("address").map(addressOption),
  };
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Lists the resource instances that a plan would have, with their providers and values.",
  options: {
    type: { value: "GLOB", description: "Only resources of this type; may be repeated" },
    address: { value: "ADDRESS", description: "Only what is at or below this address; may be repeated" },
    values: { description: "Also print each instance's arguments, and the root's outputs" },
    ...SINCE_OPTIONS,
    tree: { description: "Print each root's table, however many roots there are" },
    ...SCHEMAS_OPTIONS,
    ...DEPLOYMENT_OPTIONS,
    ...ONLY_ROOTS_OPTIONS,
  },
  examples: [
    "tftree resources infra/app --deployment prod",
    "tftree resources --type 'aws_s3_*' --values",
    "tftree resources --address module.network --json",
    "tftree resources -r --since origin/main --format markdown",
  ],
  async execute(run) {
    const filter = filterOf(run);
    const ref = sinceOf(run);
    if (ref !== undefined) return (await import("./since.js")).printResourceChanges(run, ref, filter);
    const roots = await openRoots(run, "roots");
    const tables: PlanTable[] = [];
    for (const root of roots.plans()) {
      const schemas = await schemasFor(run, root);
      const listing = listInstances(instancesOf(root, schemas), filter);
      const outcome = (): RootOutcome => {
        const found = outcomeOf(root, listing, schemas);
        run.note(found);
        return found;
      };
      if (run.has("json")) {
        for (const piece of resourcesJsonText(listing, root.deployment?.name, outcome)) stdout.write(piece);
      } else {
        const text = resourcesToText(listing, run.has("values"), stdout.style, deploymentsHint(root));
        const contents = { types: managedTypes(listing), isPartial: listing.unexpanded.length > 0 };
        tables.push({ ...outcome(), ...contents, deployment: root.deployment?.name, text });
      }
    }
    // Whoever narrows the list, or asks for values, wants the rows of every root.
    const wantsRows = ["type", "address", "values"].some((name) => run.has(name));
    const overview = { keep: (plan: PlanTable) => plan, summary: resourcesSummary };
    printRoots(roots, tables, { text: ({ text }) => text }, wantsRows ? undefined : overview);
  },
};
