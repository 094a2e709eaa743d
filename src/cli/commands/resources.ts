import picomatch from "picomatch";
import { parseAddress } from "../../addresses/module-path.js";
import type { Target } from "../../addresses/target.js";
import { instancesOf } from "../../instances/instances.js";
import { type ListingFilter, listInstances } from "../../instances/listing.js";
import { namesItsFiles, namesOf } from "../../load/deployments/index.js";
import { resourcesToText } from "../../reports/resources.js";
import { resourcesToJson } from "../../reports/resources-json.js";
import { countResources, type ResourceCounts, ResourcesSummary } from "../../reports/resources-summary.js";
import type { RootOutcome } from "../../reports/root-json.js";
import { outcomeOf } from "../../reports/with-findings.js";
import { Problem } from "../../util/problem.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { DEPLOYMENT_OPTIONS } from "../deployment-option.js";
import { SCHEMAS_OPTIONS, schemasFor } from "../load-schemas.js";
import { stdout } from "../output.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

type Table = RootOutcome & ResourceCounts & { readonly text: string; readonly deployment: string | undefined };

function addressOption(text: string): Target {
  const target = parseAddress(text);
  if (target instanceof Problem) throw new UsageError(`--address: ${target.message}`);
  return target;
}

function filterOf(invocation: Invocation): ListingFilter {
  const types = invocation.values("type");
  if (types.includes("")) throw new UsageError("Write --type as a resource type, such as aws_vpc or 'aws_iam_*'.");
  return {
    hasType: types.length > 0 ? picomatch(types) : () => true,
    addresses: invocation.values("address").map(addressOption),
  };
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Lists the resource instances that a plan would have, with their providers and values.",
  options: {
    type: { value: "GLOB", description: "Only resources of this type; may be repeated" },
    address: { value: "ADDRESS", description: "Only what is at or below this address; may be repeated" },
    values: { description: "Also print each instance's arguments, and the root's outputs" },
    since: {
      value: "REF",
      description: "Say what the change since the merge base with this Git branch or commit does",
    },
    format: { value: "NAME", choices: ["text", "json", "markdown"], description: "How to print what --since finds" },
    tree: { description: "Print each root's table, however many roots there are" },
    ...SCHEMAS_OPTIONS,
    ...DEPLOYMENT_OPTIONS,
    ...ROOT_OPTIONS,
    recursive: { short: "r", description: "Take every root below each DIR" },
  },
  examples: [
    "tftree resources infra/app --deployment prod",
    "tftree resources --type 'aws_s3_*' --values",
    "tftree resources --address module.network --json",
    "tftree resources -r --since origin/main --format markdown",
  ],
  async run(invocation) {
    const filter = filterOf(invocation);
    const ref = invocation.value("since");
    if (ref !== undefined) return (await import("../resources-since.js")).printResourceChanges(ref, filter, invocation);
    if (invocation.has("format")) throw new UsageError("--format goes with --since. Use --json.");
    const roots = await openRoots(invocation, invocation.positionals, "roots");
    const tables: Table[] = [];
    for (const root of roots.plans()) {
      const schemas = await schemasFor(invocation, roots.loader, root);
      const listing = listInstances(instancesOf(root, schemas), filter);
      const outcome = (): RootOutcome => {
        const found = outcomeOf(root, listing, schemas);
        roots.verdict.note(found);
        return found;
      };
      if (invocation.has("json")) {
        for (const piece of resourcesToJson(listing, root.deployment?.name, outcome)) stdout.write(piece);
      } else {
        const others =
          root.deployment || (namesItsFiles(root) && root.declared[0]?.name === undefined)
            ? []
            : namesOf(root.deployments());
        const text = resourcesToText(listing, invocation.has("values"), stdout.style, others);
        tables.push({ ...outcome(), deployment: root.deployment?.name, ...countResources(listing), text });
      }
    }
    // Whoever narrows the list, or asks for values, wants the rows of every root.
    const wantsRows = ["type", "address", "values"].some((name) => invocation.has(name));
    return printRoots<Table>(tables, roots, invocation, {
      json: (table) => table,
      text: ({ text }) => text,
      summary: wantsRows ? undefined : () => new ResourcesSummary(),
    });
  },
};
