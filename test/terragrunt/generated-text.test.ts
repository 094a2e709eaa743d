import { describe, expect, test } from "vitest";
import { check, instancesOf, textOf, toPlain } from "../../src/index.js";
import { findings, generates, INCLUDE, providersOf, repository, requires, SOURCE, TOP, unit } from "./support.js";

const APP = "live/app/terragrunt.hcl";
const HOLE = '${run_cmd("a")}';
const AWS = requires("aws", "6.0.0");
const contents = (expression) => `generate "a" {\n path = "a.tf"\n if_exists = "error"\n contents = ${expression}\n}\n`;
const sourceOf = ({ config }) => config.module.files.find(({ source }) => source.pieces).source;

describe("text with unknown holes", () => {
  test.each([
    `provider "aws" {\n region = "eu-${HOLE}"\n}`,
    `provider "aws" {\n ids = [${HOLE}, 1]\n tags = { a = ${HOLE}, "${HOLE}" = 1 }\n}`,
    `provider "aws" {\n ${HOLE}\n}`,
    `provider "aws" {\n%{ if run_cmd("a") == "" ~}\n assume_role {\n }\n%{ endif ~}\n region = "a"\n}`,
    `# ${HOLE}\nlocals {\n a = <<X\n${HOLE}\nX\n b = var.${HOLE}\n}`,
    `terraform {\n backend "${HOLE}" {\n key = "${HOLE}"\n }\n}`,
  ])("is complete where nothing needs them: %j", (text) => {
    const root = unit({ [APP]: SOURCE + generates(`${AWS}\n${text}`) });
    expect([findings(root), root.complete, providersOf(root)]).toEqual([[], true, { aws: "6.0.0" }]);
  });

  test.each([
    HOLE,
    `provider "aws" {\n alias = "${HOLE}"\n}\nprovider "aws" {}`,
    `provider "${HOLE}" {}`,
    `%{ if run_cmd("a") == "" ~}\nprovider "null" {}\n%{ endif ~}\nlocals {}`,
    `module "m" {\n source = "${HOLE}"\n}`,
    `terraform {\n required_version = "${HOLE}"\n}`,
    `locals { ${HOLE} ${HOLE} }`,
  ])("is incomplete, but no error, where something does: %j", (text) => {
    const root = unit({
      "modules/app/main.tf": 'resource "aws_a" "a" { provider = aws.maybe }',
      [APP]: SOURCE + generates(`${AWS}\n${text}`),
    });
    expect([root.valid, root.complete, providersOf(root)]).toEqual([true, false, { aws: "6.0.0" }]);
    expect(new Set(check(root).diagnostics.map(({ code }) => code))).toEqual(new Set(["terragrunt-unknown-value"]));
    expect(root.diagnostics[0]?.detail).toContain("never starts a program");
  });

  test("keeps a provider whose constraint is unknown", () => {
    const root = unit({ [APP]: SOURCE + generates(requires("aws", `~> ${HOLE}`)) });
    expect([findings(root), providersOf(root)]).toEqual([[`terragrunt-unknown-value ${APP}:8`], { aws: "" }]);
  });

  test.each([
    ["a local", `locals {\n text = "provider \\"aws\\" { a = \\"${HOLE}\\" }"\n}\n${contents("local.text")}`],
    ["a template file", contents('templatefile("p.tpl", { region = run_cmd("a") })')],
    ["a template file with unknown variables", contents('templatefile("p.tpl", jsondecode(run_cmd("a")))')],
    ["a join", contents(`join("\\n", [for name in ["aws"] : "provider \\"\${name}\\" { a = ${HOLE} }"])`)],
    ["a choice", contents(`true ? trimspace("provider \\"aws\\" { a = ${HOLE} }") : ""`)],
  ])("is followed through %s", (_, text) => {
    const root = unit({ "live/app/p.tpl": 'provider "aws" {\n region = "${region}"\n}\n', [APP]: SOURCE + text });
    expect([findings(root), root.complete, providersOf(root)]).toEqual([[], true, { aws: "" }]);
  });

  const DOCUMENT = `{
    terraform = { required_providers = { aws = { source = "hashicorp/aws", version = VERSION } } }
    locals    = { tags = { known = "a", other = run_cmd("a") } }
    provider  = { aws = { region = run_cmd("a"), ALIAS = run_cmd("a") } }
  }`;
  test.each([
    ['"6.0.0"', "profile", "6.0.0", true],
    ['run_cmd("a")', "profile", "", false],
    ['"6.0.0"', "alias", "6.0.0", false],
  ])("keeps what is known of a JSON file, with the version %s and an unknown %s", (version, name, aws, complete) => {
    const document = DOCUMENT.replace("VERSION", version).replace("ALIAS", name);
    const root = unit({ [APP]: SOURCE + contents(`jsonencode(${document})`).replace("a.tf", "a.tf.json") });
    expect([root.valid, root.complete, providersOf(root)]).toEqual([true, complete, { aws }]);
  });

  test.each([
    ["a.tf", 'locals {\n x = ${jsonencode({ a = "known", b = run_cmd("a") })}\n}', "local"],
    ["a.tf.json", '{"locals": {"x": {"a": "known", "b": "x-${run_cmd("a")}"}}}', "local"],
    ["a.auto.tfvars", 'x = ${jsonencode({ a = "known", b = run_cmd("a") })}', "var"],
    ["a.auto.tfvars.json", '${jsonencode({ x = { a = "known", b = run_cmd("a") } })}', "var"],
  ])("keeps the known part of a value in %s", (path, text, kind) => {
    const root = unit({
      "modules/app/main.tf": `variable "x" { default = null }\nresource "terraform_data" "a" { input = ${kind}.x }`,
      [APP]: SOURCE + generates(text, { path }),
    });
    const input = toPlain(instancesOf(root).resources()[0].value("input"));
    expect([findings(root), input]).toEqual([[], { a: "known", b: undefined }]);
  });

  test("hides a sensitive value", () => {
    const root = unit({ [APP]: SOURCE + generates('provider "aws" { key = "${sensitive("SEKRET")}" }') });
    expect(sourceOf(root).text).not.toContain("SEKRET");
  });
});

describe("a finding in generated text", () => {
  test("points at its line, once for all units", () => {
    const loader = repository({
      "root.hcl": generates('locals { unit = "${path_relative_to_include()}" }\nnonsense {}'),
      "modules/app/main.tf": "",
      [APP]: INCLUDE + SOURCE,
      "live/longer-name/terragrunt.hcl": INCLUDE + SOURCE,
    });
    const result = check([`${TOP}/live/app`, `${TOP}/live/longer-name`], { loader });
    expect(findings(result)).toEqual(["unsupported-block root.hcl:6"]);
    expect(result.diagnostics.map(({ range }) => range && textOf(range))).toEqual(["nonsense"]);
  });

  test.each([
    ['file("text.txt")', "live/app/text.txt:2"],
    ['templatefile("text.txt", {})', "live/app/text.txt:2"],
    ['"# \\"\\u00e9\\"\\nnonsense {}"', `${APP}:5`],
    ["<<-EOT\n    # $${a}\n\n    nonsense {}\n  EOT", `${APP}:8`],
    ["<<-EOT\n    %{ for a in [1] ~}\n    # ${a}\n    %{ endfor ~}\n    nonsense {}\n  EOT", `${APP}:9`],
  ])("leads back through %j", (expression, place) => {
    for (const lineEnd of ["\n", "\r\n"]) {
      const files = {
        "live/app/text.txt": "# a\nnonsense {}\n",
        [APP]: (SOURCE + contents(expression)).replaceAll("\n", lineEnd),
      };
      const root = unit(files);
      expect(findings(root)).toEqual([`unsupported-block ${place}`]);
      expect(root.diagnostics.map(({ range }) => range && textOf(range))).toEqual(["nonsense"]);
    }
  });
});

test("a literal piece is the text that is written, and a word that is filled in is not literal", () => {
  const text = '<<-EOT\n    locals {\n      a = "${local.v}"\n      b = "$${b}"\n    }\n  EOT';
  const { pieces, text: generated } = sourceOf(unit({ [APP]: `${SOURCE}locals { v = "1.0" }\n${contents(text)}` }));
  expect(generated).toBe('locals {\n  a = "1.0"\n  b = "${b}"\n}\n');
  const literals = pieces.filter(({ kind }) => kind === "literal");
  expect(literals.map(({ origin }) => textOf(origin))).toEqual(
    literals.map(({ start, end }) => generated.slice(start, end)),
  );
  expect(literals.map(({ origin }) => textOf(origin)).join("|")).not.toContain("1.0");
  expect(literals[0].escape("a = ${b}\nc")).toBe("a = $${b}\n    c");
});
