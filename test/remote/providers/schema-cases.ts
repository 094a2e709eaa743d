// Configurations for the schema DEMO_6, each with the codes that it should give. The engines judge them too.
const thing = (inside) => `resource "demo_thing" "a" {\n  name = "a"\n${inside}\n}`;
const pool = (inside) => `resource "demo_pool" "a" {\n${inside}\n}`;
const firewall = (inside) => `resource "demo_firewall" "a" {\n${inside}\n}`;
const typed = (inside) => `resource "demo_typed" "a" {\n${inside}\n}`;
const dynamic = (type, content, more = "") =>
  `dynamic "${type}" {\n  for_each = var.items\n${more}\n  content {\n${content}\n  }\n}\n`;
const json = (body, type = "demo_thing") => ({ "main.tf.json": JSON.stringify({ resource: { [type]: { a: body } } }) });
const NODE = "node { port = 1 }\n";

export const HEADER = `terraform {
  required_providers {
    demo = { source = "example.com/acme/demo" }
  }
}
variable "items" { type = list(string) }
`;

export const CASES: [name: string, files: string | Record<string, string>, codes: string[]][] = [
  [
    "meta-arguments",
    thing(
      'count = 2\nprovider = demo\ndepends_on = []\nlifecycle { prevent_destroy = true }\nprovisioner "local-exec" { command = "x" }',
    ),
    [],
  ],
  ["an escaping block", 'resource "demo_thing" "a" {\n_ { name = "a" }\n}', []],
  ["an unknown resource type", 'resource "demo_thin" "a" {}', ["unknown-resource-type"]],
  [
    "a type named like a property of every object",
    'resource "constructor" "a" { provider = demo }',
    ["unknown-resource-type"],
  ],
  ["a resource type as a data source", 'data "demo_thing" "a" {}', ["unknown-resource-type"]],
  ["a data source", 'data "demo_lookup" "a" {}', ["missing-provider-argument"]],
  [
    "a data source in a check",
    'check "a" {\ndata "demo_lookup" "a" {}\nassert {\ncondition = data.demo_lookup.a.port == ""\nerror_message = "No."\n}\n}',
    ["missing-provider-argument"],
  ],
  ["an ephemeral resource", 'ephemeral "demo_token" "a" {\nport = 1\nprot = 2\n}', ["unknown-provider-argument"]],
  ["the built-in provider", 'resource "terraform_data" "a" { inptu = 1 }', ["unknown-provider-argument"]],
  ["an unknown argument", thing("toString = 1"), ["unknown-provider-argument"]],
  ["an unknown block", thing("rules {}"), ["unknown-provider-block"]],
  ["a block as an argument", thing("timeouts = {}"), ["unknown-provider-argument"]],
  ["an argument as a block", thing("secret {}"), ["unknown-provider-block"]],
  ["a missing argument", 'resource "demo_thing" "a" {}', ["missing-provider-argument"]],
  ["a computed attribute that is null", thing("id = null"), []],
  ["a computed attribute that may be null", thing("id = one(var.items)"), []],
  ["a deprecated argument", thing('label = "x"'), ["deprecated-by-provider"]],
  ["a deprecated argument that is null", thing("label = null"), []],
  ["a deprecated block", thing("legacy {}"), ["deprecated-by-provider"]],
  ["a deprecated type", 'resource "demo_old" "a" {}', ["deprecated-by-provider"]],
  ["a nested block", thing("rule {\nport = 1\nmatch {}\n}"), ["missing-provider-argument"]],
  ["a single block twice", thing("timeouts {}\ntimeouts {}"), ["wrong-block-count"]],
  ["a map block", thing('zone "a" { port = 1 }\nzone "b" { port = 1 }'), []],
  ["a map block with no label", thing("zone { port = 1 }"), ["wrong-label-count"]],
  ["a map block's label twice", thing('zone "a" { port = 1 }\nzone "a" { port = 1 }'), ["wrong-block-count"]],
  ["enough blocks", pool(`${NODE}owner {}`), []],
  ["too few blocks", pool("owner {}"), ["wrong-block-count"]],
  ["no required single block", pool(NODE), ["wrong-block-count"]],
  ["too many blocks", pool(`${NODE.repeat(3)}owner {}`), ["wrong-block-count"]],
  ["a dynamic block for a required one", pool(`${dynamic("node", "port = it.value", "iterator = it")}owner {}`), []],
  [
    "a dynamic block's content",
    thing(dynamic("rule", `port = 1\n${dynamic("match", "port = 1\nprot = 1")}`)),
    ["unknown-provider-argument"],
  ],
  ["an unknown dynamic block", thing(dynamic("rules", "")), ["unknown-provider-block"]],
  ["a dynamic lifecycle block", thing(dynamic("lifecycle", "")), ["unknown-provider-block"]],
  ["a dynamic block with no for_each", thing('dynamic "rule" {\ncontent { port = 1 }\n}'), ["invalid-dynamic-block"]],
  ["a dynamic block with no content", thing('dynamic "rule" { for_each = var.items }'), ["invalid-dynamic-block"]],
  ["a dynamic map block", thing(dynamic("zone", "port = 1", 'labels = ["a"]')), []],
  ["a dynamic map block with no labels", thing(dynamic("zone", "port = 1")), ["missing-provider-argument"]],
  [
    "labels for a dynamic block that has none",
    thing(dynamic("rule", "port = 1", "labels = []")),
    ["unknown-provider-argument"],
  ],
  ["a list of objects as blocks", firewall(`ingress {\npeers { id = "a" }\n}\n${dynamic("ingress", "port = 1")}`), []],
  ["a mistake in a list of objects as blocks", firewall("ingress { prot = 1 }"), ["unknown-provider-argument"]],
  ["a list of objects in both forms", firewall("ingress = []\ningress {}"), ["unknown-provider-block"]],
  ["a list of objects as blocks beside nested types", typed("ingress {}"), ["unknown-provider-block"]],
  ["nested types", typed("one = { port = 1 }\nmany = [{ port = 1 }]\nby_name = { a = { port = 1 } }"), []],
  [
    "nested types with a missing key",
    typed("one = {}\nmany = [{ note = 1 }]\nby_name = { a = {} }"),
    Array(3).fill("missing-provider-argument"),
  ],
  ["a nested type with an unknown key", typed("one = { port = 1, nite = 2 }"), ["ignored-object-key"]],
  ["a nested type with a computed key", typed('one = { (lower("PORT")) = 1 }'), []],
  ["an empty provider block", `provider "demo" {}\n${thing("")}`, []],
  [
    "a provider block",
    `provider "demo" {\nendpoint = "a"\nretry { port = 1 }\ntokn = 1\n}\n${thing("")}`,
    ["unknown-provider-argument"],
  ],
  [
    "a provider block with a missing argument",
    `provider "demo" { token = "a" }\n${thing("")}`,
    ["missing-provider-argument"],
  ],
  [
    "a required argument in an override alone",
    { "main.tf": 'resource "demo_thing" "a" {}', "override.tf": thing("") },
    ["missing-provider-argument"],
  ],
  ["an override", { "main.tf": thing("rule { prot = 1 }"), "override.tf": thing("rule { port = 1 }") }, []],
  ["JSON", json({ "//": "note", name: "a", rule: [{ port: 1 }, { port: 2 }], zone: { a: { port: 1 } } }), []],
  ["a mistake in JSON", json({ name: "a", rule: { port: 1, prot: 2 } }), ["unknown-provider-argument"]],
  [
    "a dynamic block in JSON",
    json({ name: "a", dynamic: { rule: { for_each: "${var.items}", content: {} } } }),
    ["missing-provider-argument"],
  ],
  ["a list of objects in JSON", json({ ingress: [{ port: 1, peers: null }] }, "demo_firewall"), []],
];

/** The engines leave these to the provider, or look at them only in a plan. */
export const UNSEEN_BY_VALIDATE: typeof CASES = [
  ["a required argument that is null", 'resource "demo_thing" "a" { name = null }', ["missing-provider-argument"]],
  ["a computed attribute", thing('id = "x"'), ["read-only-argument"]],
  ["provider_meta", `terraform {\nprovider_meta "demo" { agent = "a" }\n}\n${thing("")}`, []],
  [
    "a mistake in provider_meta",
    `terraform {\nprovider_meta "demo" { agnt = "a" }\n}\n${thing("")}`,
    ["unknown-provider-argument"],
  ],
];

export function filesOf(files) {
  return { "versions.tf": HEADER, ...(typeof files === "string" ? { "main.tf": `${files}\n` } : files) };
}
