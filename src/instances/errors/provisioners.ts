// The provisioners are built into the engines, so their arguments are known. Only validation reads them before an apply.
import type { Provisioner } from "../../config/blocks/provisioner.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { InstanceScope } from "../../config/scope/plan/names.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { readBody } from "../../hcl/schema.js";
import type { Body } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { BOOL, collectionType, NUMBER, STRING, type Type } from "../../hcl/values/type.js";
import { didYouMean, listOf, quote } from "../../util/wording.js";

/** The arguments of one kind of block. Exactly one of each group in `needs` must be set. */
interface ProvisionerArguments {
  readonly names: string;
  readonly needs: readonly (readonly string[])[];
}

const PROVISIONERS = new Map<string, ProvisionerArguments>([
  ["local-exec", { names: "command interpreter working_dir environment quiet", needs: [["command"]] }],
  ["remote-exec", { names: "inline script scripts", needs: [["inline", "script", "scripts"]] }],
  ["file", { names: "source content destination", needs: [["destination"], ["source", "content"]] }],
]);

const CONNECTION = `host type user password port timeout script_path target_platform private_key certificate host_key
  agent agent_identity proxy_scheme proxy_host proxy_port proxy_user_name proxy_user_password bastion_host
  bastion_host_key bastion_port bastion_user bastion_password bastion_private_key bastion_certificate https insecure
  cacert use_ntlm`;

function typeOfArgument(name: string): Type {
  if (["interpreter", "inline", "scripts"].includes(name)) return collectionType("list", STRING);
  if (["quiet", "agent", "https", "insecure", "use_ntlm"].includes(name)) return BOOL;
  if (name === "environment") return collectionType("map", STRING);
  return name.endsWith("port") ? NUMBER : STRING;
}

/** Gives, for each argument that is written, whether validation takes it for set. */
function readArguments(body: Body, expected: string, names: InstanceScope, report: Report): [string, boolean][] {
  return readBody(body, { attributes: expected.split(/\s+/) }, report).attributes.map((argument) => {
    const value = names.evaluateArgument(argument);
    const converted = convert(value, typeOfArgument(argument.name), names.budget);
    if ("problem" in converted && !converted.isPastLimit)
      report("wrong-type", argument.expression, `This does not fit ${quote(argument.name)}: ${converted.problem}.`);
    return [argument.name, value.kind !== "null"];
  });
}

function checkProvisioner(provisioner: Provisioner, { connection }: Resource, names: InstanceScope): void {
  const { type, body, range } = provisioner;
  const report: Report = (_code, at, detail) => names.scope.tree.report("invalid-provisioner", at, detail);
  const expected = PROVISIONERS.get(type);
  if (!expected) {
    // Any other name may be that of a plugin.
    const guess = didYouMean(type, PROVISIONERS.keys());
    if (guess) report("invalid-provisioner", range, `There is no provisioner ${quote(type)}.${guess}`);
    return;
  }
  const given = readArguments(body, expected.names, names, report);
  for (const group of body.truncated ? [] : expected.needs) {
    const set = given.filter(([name]) => group.includes(name));
    if (set.length === 0 || set.filter(([, isSet]) => isSet).length > 1)
      report(
        "invalid-provisioner",
        range,
        `This block needs ${group.length > 1 ? "exactly one of " : ""}${listOf(group)}.`,
      );
  }
  const blocks = [connection, provisioner.connection].flatMap((block) => block ?? []);
  const settings = blocks.flatMap((block) => readArguments(block.body, CONNECTION, names, report));
  if (blocks[0] && !blocks[0].body.truncated && !settings.some(([name]) => name === "host"))
    report("invalid-provisioner", blocks[0].header, 'This block needs "host".');
}

export function checkProvisioners(resource: Resource, names: InstanceScope): void {
  for (const provisioner of resource.provisioners) checkProvisioner(provisioner, resource, names);
}
