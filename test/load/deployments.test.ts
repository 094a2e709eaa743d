import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { check, instancesOf, Loader, loadDeployment } from "../../src/index.js";
import { repositoryAt } from "../support/memory.js";

const ROOT = 'terraform {\n  backend "local" {}\n}\nvariable "a" { default = 0 }\nvariable "b" { default = 0 }\n';

function loaderOf(files, options = {}) {
  return new Loader(repositoryAt("/r", { "app/main.tf": ROOT, ...files }, options));
}

/** `name: file file?`, where `?` marks an assumed file. */
function deploymentsOf(files, options = {}) {
  const describeInput = ({ file, isCertain }) => relative("/r", file) + (isCertain ? "" : "?");
  const deployments = loaderOf(files, options).root("/r/app").deployments();
  return deployments.map(({ name = "", inputs }) => `${name}: ${inputs.map(describeInput).join(" ")}`.trim());
}

/** Files that set `a`, or what follows their name after a space. */
const setting = (...files) =>
  Object.fromEntries(
    files.map((file) => {
      const [path, name = "a"] = file.split(" ");
      return [path, path.endsWith(".json") ? `{"${name}": 1}` : path.endsWith(".tf") ? ROOT : `${name} = 1\n`];
    }),
  );

describe("with no settings", () => {
  test.each([
    ["app/envs/dev.tfvars app/envs/prod.tfvars", "dev prod"],
    ["app/env/dev/terraform.tfvars app/env/prod/terraform.tfvars", "dev prod"],
    ["app/config/dev.tfvars.json app/config/prod.tfvars.json", "dev prod"],
    ["app/terraform.dev.tfvars app/terraform.prod.tfvars app/terraform.tfvars app/x.auto.tfvars", "dev prod"],
    ["app/tenants/acme.tfvars app/tenants/globex.tfvars", "acme globex"],
    ["app/tenants/acme/vars.tfvars app/tenants/globex/globex.auto.tfvars", "acme globex"],
    ["app/sites/example.com.tfvars app/sites/example.org.tfvars", "example.com example.org"],
    [
      "app/envs/dev/eu.tfvars app/envs/dev/us.tfvars app/envs/prod/eu.tfvars app/envs/prod/us.tfvars",
      "dev-eu dev-us prod-eu prod-us",
    ],
    ["app/envs/dev/eu.tfvars app/envs/prod/eu.tfvars app/envs/prod/us.tfvars", "dev prod-eu prod-us"],
    ["app/test/terraform.tfvars app/prod/terraform.tfvars", "prod test"],
    ["app/prod.tfvars app/example.tfvars app/prod.sample.tfvars app/dev.tfvars.example", "prod"],
    ["app/prod.tfvars app/examples/dev.tfvars app/tests/qa.tfvars app/test/fixture.tfvars", "prod"],
    ["environments/test/test.tfvars environments/prod/prod.tfvars", "prod test"],
    ["variables/dev/app.tfvars variables/prod/app.tfvars", "dev prod"],
    ["variables/dev/net.tfvars variables/prod/net.tfvars", "dev prod"],
    ["environments/app/dev.tfvars environments/db/prod.tfvars db/main.tf", "dev"],
    ["team/envs/prod.tfvars team/db/main.tf", ""],
    ["db/envs/prod.tfvars db/main.tf", ""],
    ["examples/prod.tfvars tests/dev.tfvars", ""],
    ["app/common.tfvars app/secrets.tfvars", ""],
    ["app/values.tfvars", ""],
    ["app/dev.tfvars app/prod.tfvars app/vars-common.tfvars app/shared-tags.tfvars", "dev prod"],
    ["app/dev.tfvars app/prod.tfvars app/prod-common.tfvars app/shared-services.tfvars", "dev prod shared-services"],
  ])("%s are the deployments %j", (paths, names) => {
    const found = deploymentsOf(setting(...paths.split(" ")));
    expect(found.map((line) => line.split(":")[0]).join(" ")).toBe(names);
  });

  test.each([
    [
      ["app/v/common.tfvars", "app/v/dev.tfvars", "app/v/prod.tfvars", "app/v/secrets.tfvars b"],
      [
        "dev: app/v/common.tfvars app/v/dev.tfvars app/v/secrets.tfvars",
        "prod: app/v/common.tfvars app/v/prod.tfvars app/v/secrets.tfvars",
      ],
    ],
    [
      ["app/dev.tfvars", "app/prod.tfvars", "app/prod.secrets.tfvars b", "app/secrets/dev.tfvars b"],
      ["dev: app/dev.tfvars app/secrets/dev.tfvars", "prod: app/prod.tfvars app/prod.secrets.tfvars"],
    ],
    [
      ["app/prod/network.tfvars", "app/prod/compute.tfvars b"],
      ["prod: app/prod/compute.tfvars app/prod/network.tfvars"],
    ],
    [["app/prod.tfvars", "app/tags.tfvars b"], ["prod: app/tags.tfvars? app/prod.tfvars"]],
    [["app/prod.tfvars", "common.tfvars b", "envs/qa.tfvars"], ["prod: app/prod.tfvars"]],
    [
      ["envs/dev.tfvars other", "envs/prod.tfvars"],
      ["dev: envs/dev.tfvars?", "prod: envs/prod.tfvars?"],
    ],
    [["app/prod.tfvars", "common.tfvars b"], ["prod: common.tfvars? app/prod.tfvars"]],
    [["app/prod.tfvars", "app/prod_backend.tfvars bucket", "app/backends/dev.tfvars key"], ["prod: app/prod.tfvars"]],
    [
      ["v/prod/app.tfvars", "v/prod/common.tfvars b", "v/prod/db.tfvars", "db/main.tf"],
      ["prod: v/prod/common.tfvars? v/prod/app.tfvars?"],
    ],
  ])("%j go together as %j", (paths, expected) => {
    expect(deploymentsOf(setting(...paths))).toEqual(expected);
  });

  test("a template is none, a broken file is one, and a file with placeholders is assumed", () => {
    const files = { "app/dev.tfvars": 'a = "4', "app/new.tfvars": "a = {{ a }}", "app/prod.tfvars": 'a = "#{size}#"' };
    expect(deploymentsOf(files)).toEqual(["dev: app/dev.tfvars", "prod: app/prod.tfvars?"]);
  });

  test.each([
    ['exclude = ["app/dev.tfvars"]', {}],
    ['roots "app" { ignores = ["app/dev.*"] }', {}],
    ["", { exclude: ["dev.tfvars"] }],
  ])("%s %j leaves a file out", (project, options) => {
    const files = { ...setting("app/dev.tfvars", "app/prod.tfvars"), ".tftree.hcl": project };
    const loader = loaderOf(files, options);
    loader.searched.add("/r");
    expect(loader.root("/r/app").deployments()).toMatchObject([{ name: "prod" }]);
  });

  test("what a file sets tells a backend's from a deployment's", () => {
    const files = {
      "app/init/dev.tfvars": 'bucket = "b"\nkey = "k"\na = 1',
      "app/backend-api/prod.tfvars": 'prefix = "p"\na = 1\nb = 1\nc = 1',
    };
    expect(deploymentsOf(files)).toEqual(["prod: app/backend-api/prod.tfvars"]);
  });

  test("a file that is added later is found", () => {
    const loader = loaderOf(setting("app/prod.tfvars"));
    loader.root("/r/app").deployments();
    loader.setText("/r/app/dev.tfvars", "a = 2");
    expect(loader.root("/r/app").deployments()).toMatchObject([{ name: "dev" }, { name: "prod" }]);
  });
});

describe("the project file", () => {
  test.each([
    [
      'deployments = ["us", "eu"]\nvar_files = ["c/${deployment}/${root.name}.json"]',
      ["eu: c/eu/app.json", "us: c/us/app.json"],
    ],
    ['var_files = ["c/all.json"]', [": c/all.json"]],
    ['workspaces = ["live", "prod"]', ["live:", "prod: app/prod.tfvars"]],
    ['deployments = ["a"]\nvar_files = [{ a = "x.json" }[deployment]]', ["a: x.json"]],
  ])("%j replaces what would be guessed", (settings, expected) => {
    const files = { ...setting("app/dev.tfvars", "app/prod.tfvars"), ".tftree.hcl": `roots "app" {\n${settings}\n}` };
    expect(deploymentsOf(files)).toEqual(expected);
  });

  test("${deployment} with no deployments is an error", () => {
    const root = loaderOf({ ".tftree.hcl": 'roots "app" { var_files = ["${deployment}.json"] }' }).root("/r/app");
    expect(root.diagnostics.map(({ code }) => code)).toEqual(["invalid-project-setting"]);
  });

  test("a workspace is selected in its deployment", () => {
    const main = 'resource "terraform_data" "x" { input = terraform.workspace }';
    const root = loaderOf({ "app/main.tf": main, ".tftree.hcl": 'roots "app" { workspaces = ["a", "b"] }' }).root(
      "/r/app",
    );
    const inputs = root
      .deployments()
      .map((one) => instancesOf(loadDeployment(root, one)).resources()[0].value("input"));
    expect(inputs).toMatchObject([{ value: "a" }, { value: "b" }]);
  });
});

describe("check", () => {
  const rule = 'validation {\n condition = var.n > 0\n error_message = "Too few."\n}';
  const main = `${ROOT}variable "n" {\n type = number\n default = 0\n ${rule}\n}\n`;
  const findings = (files, options = {}) =>
    check("/r/app", { loader: loaderOf({ "app/main.tf": main, ...files }, options) }).diagnostics.map(
      ({ severity, code, deployments = [] }) =>
        [severity, code, ...deployments.map(({ deployment }) => deployment)].join(" "),
    );

  test.each([
    [{ "app/dev.tfvars": "n = 1", "app/prod.tfvars": 'n = "x"' }, ["error invalid-variable-value prod"]],
    [
      { "app/dev.tfvars": "a = 1", "app/qa.tfvars": "a = 2", "app/prod.tfvars": "n = 1" },
      ["error invalid-variable-value dev qa"],
    ],
    [{ "app/dev.tfvars": "n = 1", "app/prod.tfvars": "n = 1\nm = 1" }, ["warning undeclared-variable-value prod"]],
    [{ "envs/dev.tfvars": "n = 1\nm = 1", "envs/prod.tfvars": 'n = "x"' }, ["warning invalid-variable-value prod"]],
    [{ "envs/dev.tfvars": "n = 1", "envs/prod.tfvars": 'n = "x' }, ["error syntax-error prod"]],
    [{ "app/dev.tfvars": "a = 1", "app/prod.tfvars": "a = 2", "app/secrets.tfvars.example": "n = 1" }, []],
    [
      {
        "app/envs/dev.tfvars": "a = 1",
        "app/envs/prod.tfvars": "a = 2",
        "app/zones/eu.tfvars": "n = 1",
        "app/zones/us.tfvars": "n = 2",
      },
      [],
    ],
    [{ "app/dev.tfvars": "n = 1", "app/prod.enc.tfvars.json": '{"n": "ENC[AES256_GCM,data:eA==]"}' }, []],
    [{ "app/terraform.tfvars": "n = 0", "app/prod.tfvars": "n = 1" }, []],
    [
      { "app/dev.tfvars": "n = 1", "app/prod.tfvars": "n = 1", "app/x.tf": 'output "x" { value = [] + 1 }' },
      ["error invalid-operand"],
    ],
  ])("%j gives %j", (files, expected) => {
    expect(findings(files)).toEqual(expected);
  });

  test("--var-file stands in for guessed files, and --deployment selects", () => {
    const files = { "app/dev.tfvars": "n = 1", "app/prod.tfvars": "n = 0" };
    expect(findings(files, { variables: [{ file: "/r/app/dev.tfvars" }] })).toEqual([]);
    expect(findings(files, { deployments: ["d*"] })).toEqual([]);
    expect(findings(files, { deployments: ["p*"] })).toEqual(["error invalid-variable-value prod"]);
  });

  test("the workspace that a shell has selected is not that of every deployment", () => {
    const files = { "app/dev.tfvars": "n = 1", "app/prod.tfvars": "n = 2" };
    const output = { "app/x.tf": 'output "x" { value = { dev1 = 1, prod2 = 2 }["${terraform.workspace}${var.n}"] }' };
    const env = { TF_WORKSPACE: "dev" };
    expect(findings({ ...files, ...output }, { env })).toEqual([]);
    expect(findings({ ...files, ...output }, { env, deployments: ["prod"] })).toEqual(["error invalid-index prod"]);
  });

  test("a source that each deployment chooses is loaded for each", () => {
    const files = {
      "app/main.tf": `${ROOT}variable "kind" {}\nmodule "m" { source = "../\${var.kind}" }\n`,
      "app/dev.tfvars": 'kind = "small"',
      "app/prod.tfvars": 'kind = "large"',
      "small/main.tf": "",
    };
    expect(findings(files, { engine: "opentofu" })).toEqual(["error unreadable-module prod"]);
  });
});
