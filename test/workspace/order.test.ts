import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/index.js";
import { strongComponents } from "../../src/util/graphs.js";
import { backend, call, remoteState } from "../support/code.js";
import { names, workspaceOf } from "./support.js";

const s3 = (key, more = "") => backend("s3", `bucket = "states"\nkey = "${key}"\n${more}`);
const readsS3 = (key, more = "") => remoteState("s3", `bucket = "states"\nkey = "${key}"`, more);
const cloud = (workspaces) =>
  `terraform {\n  cloud {\n    organization = "acme"\n    workspaces {\n${workspaces}\n}\n  }\n}\n`;
const tfeOutputs = (workspace) =>
  `data "tfe_outputs" "a" {\n  organization = "acme"\n  workspace = "${workspace}"\n}\n`;

/** What `app` comes after, and then the codes of the order's warnings. */
function afterApp(files) {
  const order = workspaceOf(files).order();
  return [...names("/repo", order.after("/repo/app")), ...order.diagnostics.map(({ code }) => code)];
}

describe("a state is matched with the root that keeps it", () => {
  test.each([
    ["s3", 'bucket = "b"\nkey = "net"', 'bucket = "b"\nkey = "other"'],
    ["s3", 'bucket = "b"\nkey = "net"', 'bucket = "other"\nkey = "net"'],
    ["s3", 'bucket = "net"\nkey = "terraform.tfstate"', 'bucket = "other"\nkey = "terraform.tfstate"'],
    ["gcs", 'bucket = "net"', 'bucket = "other"'],
    ["gcs", 'bucket = "b"\nprefix = "net"', 'bucket = "b"\nprefix = "net/inner"'],
    ["azurerm", 'container_name = "a"\nkey = "net"', 'container_name = "other"\nkey = "net"'],
    ["consul", 'path = "net"', 'path = "network"'],
    ["kubernetes", 'secret_suffix = "net"', 'secret_suffix = "other"'],
    ["pg", 'schema_name = "net"', 'schema_name = "other"'],
    ["oss", 'bucket = "b"\nprefix = "net"', 'bucket = "b"\nprefix = "other"'],
    ["cos", 'bucket = "b"\nprefix = "net"', 'bucket = "b"\nprefix = "other"'],
    ["oci", 'bucket = "b"\nkey = "net"', 'bucket = "b"\nkey = "other"'],
    ["http", 'address = "https://example.com/net"', 'address = "https://example.com/other"'],
  ])("%s with %j and not %j, in any workspace", (type, settings, otherSettings) => {
    const keepers = { "net/main.tf": backend(type, settings), "other/main.tf": backend(type, otherSettings) };
    for (const workspace of ["", 'workspace = "prod"', "workspace = terraform.workspace"]) {
      expect(afterApp({ ...keepers, "app/main.tf": remoteState(type, settings, workspace) })).toEqual(["net"]);
    }
  });

  test.each([
    ["no backend", "", remoteState("local", 'path = "${path.module}/../net/terraform.tfstate"')],
    ["a local path", backend("local", 'path = "../states/net"'), remoteState("local", 'path = "../states/net"')],
    ["a local workspace", "", remoteState("local", 'path = "../net/terraform.tfstate.d/prod/terraform.tfstate"')],
    ["a workspace in the key", s3("state", 'workspace_key_prefix = "net"'), readsS3("net/prod/state")],
    ["a prefix with a slash", backend("gcs", 'prefix = "net/"'), remoteState("gcs", 'prefix = "net"')],
    ["a bucket that init supplies", backend("s3", 'key = "net"'), readsS3("net")],
    ["tfe_outputs", cloud('name = "net"'), tfeOutputs("net")],
    ["a remote backend", cloud('name = "net"'), remoteState("remote", 'workspaces = { name = "net" }')],
    ["a prefix of workspaces", backend("remote", 'workspaces { prefix = "net-" }'), tfeOutputs("net-prod")],
    ["a partly known key", s3("prod/net"), `variable "env" {}\n${readsS3("${var.env}/net")}`],
    ["for_each", s3("net"), readsS3("${each.key}", 'for_each = toset(["net", "elsewhere"])')],
  ])("through %s", (_, net, app) => {
    expect(afterApp({ "net/main.tf": net, "app/main.tf": app, "other/main.tf": s3("other") })).toEqual(["net"]);
  });

  test("through a called module and the root's tfvars", () => {
    const files = {
      "app/main.tf": `variable "env" {}\n${call("../modules/link", "link", "env = var.env")}`,
      "app/terraform.tfvars": 'env = "prod"',
      "modules/link/main.tf": `variable "env" {}\n${readsS3("${var.env}/net")}`,
      "dev/main.tf": s3("dev/net"),
      "prod/main.tf": s3("prod/net"),
    };
    expect(afterApp(files)).toEqual(["prod"]);
  });

  test("in JSON syntax", () => {
    const files = {
      "net/main.tf.json": '{"terraform": {"cloud": {"workspaces": {"name": "net"}}}}',
      "app/main.tf.json": '{"data": {"tfe_outputs": {"a": {"workspace": "net"}}}}',
    };
    expect(afterApp(files)).toEqual(["net"]);
  });

  test("through a backend file, a Terragrunt unit, or a local in OpenTofu's backend", () => {
    const app = { "app/main.tf": readsS3("net") };
    const partial = { "net/main.tf": backend("s3"), "net/env/prod.s3.tfbackend": 'key = "net"' };
    expect(afterApp({ ...app, ...partial })).toEqual(["net"]);
    expect(afterApp({ ...app, "net/main.tofu": `locals { key = "net" }\n${s3("${local.key}")}` })).toEqual(["net"]);
    const unit = `remote_state {
      backend  = "s3"
      generate = { path = "backend.tf", if_exists = "overwrite" }
      config   = { bucket = "states", key = basename(get_terragrunt_dir()) }
    }`;
    expect(afterApp({ ...app, "net/terragrunt.hcl": unit, "net/main.tf": "" })).toEqual(["net"]);
  });

  test("by the longest prefix, and by the workspaces that the project file names", () => {
    const prefixed = (prefix) => backend("remote", `workspaces { prefix = "${prefix}" }`);
    const files = { "net/main.tf": prefixed("net-"), "dns/main.tf": prefixed("net-dns-") };
    expect(afterApp({ ...files, "app/main.tf": tfeOutputs("net-dns-prod") })).toEqual(["dns"]);
    const project = 'roots "net" { workspaces = ["dev"] }';
    expect(afterApp({ ...files, ".tftree.hcl": project, "app/main.tf": tfeOutputs("net-prod") })).toEqual([]);
  });
});

test("a root whose backend does not name its state is matched by the name of its folder", () => {
  const tagged = { "dns/main.tf": cloud('tags = ["a"]'), "root-dns/main.tf": cloud('tags = ["a"]') };
  expect(afterApp({ ...tagged, "app/main.tf": tfeOutputs("root-dns-${terraform.workspace}") })).toEqual(["root-dns"]);
  expect(afterApp({ ...tagged, "app/main.tf": tfeOutputs("dnssec") })).toEqual(["unknown-remote-state"]);
  const partial = { "dev/net/main.tf": backend("s3"), "prod/net/main.tf": backend("s3") };
  expect(afterApp({ ...partial, "app/main.tf": readsS3("prod/net.tfstate") })).toEqual(["prod/net"]);
});

test("a state that is kept elsewhere, or by the root itself, orders nothing", () => {
  expect(afterApp({ "net/main.tf": s3("net"), "app/main.tf": s3("app") + readsS3("elsewhere") })).toEqual([]);
  expect(afterApp({ "app/main.tf": s3("app") + readsS3("app", 'workspace = "prod"') })).toEqual([]);
});

describe("giving up is said", () => {
  const unknownKey = {
    "net/main.tf": s3("net.tfstate"),
    "app/main.tf": `variable "k" {}\n${readsS3("${var.k}.tfstate")}`,
  };
  const tagged = { "net/main.tf": cloud('tags = ["net"]'), "app/main.tf": tfeOutputs("vpc-prod") };

  test.each([
    ["an unknown key", unknownKey, 'roots "app" { after = ["net"] }'],
    ["workspaces that are chosen by tags", tagged, 'roots "net" { workspaces = ["vpc-prod"] }'],
  ])("for %s, until the project file answers", (_, files, project) => {
    expect(afterApp(files)).toEqual(["unknown-remote-state"]);
    expect(workspaceOf(files).order().complete).toBe(false);
    expect(afterApp({ ...files, ".tftree.hcl": project })).toEqual(["net"]);
  });

  test("for an after that names no root", () => {
    const order = workspaceOf({
      ".tftree.hcl": 'roots "app" { after = ["nte"] }',
      "app/a.tf": "",
      "nets/a.tf": "",
    }).order();
    expect(order).toMatchObject({ complete: false, diagnostics: [{ code: "unknown-root" }] });
  });
});

describe("the order", () => {
  function orderOf(after) {
    const blocks = Object.entries(after).map(([root, list]) => `roots "${root}" { after = ${JSON.stringify(list)} }`);
    const files = Object.fromEntries(Object.keys(after).map((root) => [`${root}/main.tf`, ""]));
    return workspaceOf({ ...files, ".tftree.hcl": blocks.join("\n") }).order();
  }

  test("puts each root after all that it depends on", () => {
    const order = orderOf({ a: ["net-*", "c"], b: [], c: ["net-2"], "net-1": [], "net-2": [] });
    expect(names("/repo", order.sorted())).toEqual(["b", "net-1", "net-2", "c", "a"]);
    expect(names("/repo", [...order.dependents(["/repo/net-2"]).keys()])).toEqual(["a", "c"]);
  });

  test("names a cycle, and still orders what is around it", () => {
    const order = orderOf({ a: ["d"], b: ["c"], c: ["d", "e"], d: ["b"], e: [] });
    expect(order.cycles.map((cycle) => names("/repo", cycle))).toEqual([["b", "c", "d"]]);
    expect(order.diagnostics).toMatchObject([{ detail: expect.stringMatching(/b -> \S*c -> \S*d -> \S*b\./) }]);
    expect(names("/repo", order.sorted())).toEqual(["e", "b", "c", "d", "a"]);
  });

  test("has a set for the nodes that lead to each other, after those that they lead to", () => {
    const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
    const property = fc.property(graphs, (edges) => {
      const reach = (start) => {
        const all = new Set([start]);
        for (const node of all) for (const next of edges[node]) all.add(next);
        return all;
      };
      const sets = strongComponents(edges.keys(), (node) => edges[node]);
      const setOf = (node) => sets.findIndex((set) => set.includes(node));
      expect(sets.flat().sort()).toEqual([...edges.keys()]);
      for (const a of edges.keys()) {
        for (const b of reach(a)) expect(Math.sign(setOf(a) - setOf(b))).toBe(reach(b).has(a) ? 0 : 1);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("follows a chain of 20,000", () => {
    expect(strongComponents([0], (node) => (node < 19_999 ? [node + 1] : []))).toHaveLength(20_000);
  });
});

describe("a workspace of one folder", () => {
  const files = {
    "net/main.tf": s3("net"),
    "dns/main.tf": s3("dns") + readsS3("net"),
    "apps/web/main.tf": s3("web") + readsS3("dns"),
    "other/main.tf": s3("other") + readsS3("net"),
  };
  const apps = () => new Workspace("/repo/apps", { loader: workspaceOf(files).loader });

  test("knows the roots outside it that its own come after", () => {
    const order = apps().order();
    expect(names("/repo", order.after("/repo/apps/web"))).toEqual(["dns"]);
    expect(names("/repo", order.sorted())).toEqual(["net", "dns", "apps/web"]);
  });

  test("lists its own dependents of a root outside it, and no others", () => {
    const { roots } = apps().affected(["/repo/net/main.tf"], { dependents: true });
    expect(names("/repo", roots)).toEqual(["apps/web"]);
  });
});
