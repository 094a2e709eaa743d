import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { Checker, check, formatCheck, MemoryFileSystem, toPlain, Workspace } from "../../src/index.js";
import { runRule } from "../../src/testing/config.js";
import { calls, inMemory, installed, lineOf, REMOTE, requires, uses } from "./support.js";

const ruleWith = (methods) => ({ code: "own", severity: "error", summary: "Own", ...methods });
const reportingAt = (placeOf) =>
  ruleWith({
    resourceTypes: ["bucket"],
    resource(bucket, report) {
      if (toPlain(bucket.value("acl")) === "public") report(placeOf(bucket), "Make it private.");
    },
  });
const PLACES = {
  block: (bucket) => bucket.range,
  argument: (bucket) => bucket.attribute("acl").expression,
  origin: (bucket) => bucket.origin("acl"),
  written: (bucket) => bucket.origin("acl").at(-1),
};
const run = (rule, files, roots: string | string[] = ".") =>
  check(roots, inMemory(files, { rules: [rule], only: ["own"] }));
const deploymentsOf = ({ deployments }) => deployments.map(({ root, deployment }) => deployment ?? basename(root));

const BUCKET = 'variable "acl" { default = "public" }\nresource "bucket" "a" {\n  acl = var.acl\n}\n';

describe("a rule for resources", () => {
  test.each([
    ["nothing else", {}],
    ["an empty tfvars file", { "prod.tfvars": "" }],
    ["a required variable", { "more.tf": 'variable "other" {}' }],
    ["a cloud block", { "more.tf": 'terraform {\ncloud { organization = "a" }\n}' }],
  ])("sees a default beside %s", (_, files) => {
    const { diagnostics, valid } = run(reportingAt(PLACES.origin), { "main.tf": BUCKET, ...files });
    expect([diagnostics.map(lineOf), valid]).toEqual([["main.tf:1"], false]);
  });

  test("sees each deployment", () => {
    const files = {
      "main.tf": BUCKET,
      "envs/dev.tfvars": 'acl = "public"',
      "envs/prod.tfvars": 'acl = "private"',
      "envs/test.tfvars": 'acl = "public"',
    };
    expect(run(reportingAt(PLACES.block), files).diagnostics.map(deploymentsOf)).toEqual([["dev", "test"]]);
    expect(run(reportingAt(PLACES.origin), files).diagnostics.map(lineOf)).toEqual([
      "envs/dev.tfvars:1",
      "envs/test.tfvars:1",
    ]);
  });

  test("sees the blocks of other workspaces too, unless one is selected", () => {
    const rule = ruleWith({ resource: ({ range, address }, report) => report(range, address) });
    const counted = (type, workspace) => uses(type, `count = terraform.workspace == "${workspace}" ? 1 : 0`);
    const seen = (env) => runRule(rule, { "main.tf": counted("a", "default") + counted("b", "prod") }, { env });
    expect(seen({}).map(({ detail }) => detail)).toEqual(["a.a[0]", "b.a"]);
    expect(seen({ TF_WORKSPACE: "prod" }).map(({ detail }) => detail)).toEqual(["b.a[0]"]);
  });

  test.each([
    ['acl = terraform.workspace == "prod" ? "public" : "private"', "", false, ["values-not-checked"]],
    ['acl = terraform.workspace == "prod" ? "public" : "private"', '["dev", "prod"]', true, ["own"]],
    ['acl = "private"\nname = terraform.workspace', "", true, []],
  ])("is incomplete only if it reads what an unnamed workspace decides: %s %s", (body, names, complete, codes) => {
    const project = names ? { ".tftree.hcl": `roots "." { workspaces = ${names} }` } : {};
    const result = run(reportingAt(PLACES.block), { "main.tf": `resource "bucket" "a" {\n${body}\n}`, ...project });
    expect([result.complete, result.diagnostics.map(({ code }) => code)]).toEqual([complete, codes]);
  });

  const passing = (acl) => calls("m", "../shared", `acl = "${acl}"`);
  const SHARED = {
    "shared/main.tf": BUCKET,
    "a/main.tf": passing("public"),
    "b/main.tf": passing("public"),
    "c/main.tf": passing("private"),
  };

  test("names the roots and the calls behind a finding in a shared module", () => {
    const [finding, ...others] = run(reportingAt(PLACES.block), SHARED, ["a", "b", "c"]).diagnostics;
    expect([lineOf(finding), deploymentsOf(finding), finding.related.map(lineOf), others]).toEqual([
      "shared/main.tf:2",
      ["a", "b"],
      ["a/main.tf:1", "b/main.tf:1"],
      [],
    ]);
  });

  const IGNORE = "# tftree-ignore: own";
  test.each(Object.keys(PLACES))("that reports at the %s obeys a comment anywhere on the way", (place) => {
    const rootsWith = (files) =>
      run(reportingAt(PLACES[place]), { ...SHARED, ...files }, ["a", "b"]).diagnostics.flatMap(deploymentsOf);
    expect(rootsWith({ "a/main.tf": `${IGNORE}\n${passing("public")}` })).toEqual(["b"]);
    expect(rootsWith({ "shared/main.tf": BUCKET.replace("resource", `${IGNORE}\nresource`) })).toEqual([]);
    expect(rootsWith({ "a/main.tf": passing("public").replace('"public"', `"public" ${IGNORE}`) })).toEqual(["b"]);
    expect(rootsWith({ "a/main.tf": `${IGNORE}\nlocals {}\n${passing("public")}` })).toEqual(["a", "b"]);
  });

  test("follows a value into Terragrunt's files, where a unit's source is a call", () => {
    const unit = (comment) =>
      `${comment}\nterraform { source = "../shared" }\nlocals { acl = "public" }\ninputs = { acl = local.acl }`;
    const files = {
      ".tftree.hcl": "",
      "shared/main.tf": BUCKET,
      "a/terragrunt.hcl": unit(""),
      "b/terragrunt.hcl": unit(IGNORE),
    };
    expect(run(reportingAt(PLACES.origin), files, ["a", "b"]).diagnostics.map(lineOf)).toEqual(["a/terragrunt.hcl:3"]);
    expect(run(reportingAt(PLACES.block), files, ["a", "b"]).diagnostics.map(deploymentsOf)).toEqual([["a"]]);
  });

  test.each([
    ["block", "", "net/main.tf:1"],
    ["origin", "", "net/main.tf:1"],
    ["origin", 'acl = "public"', "net/main.tf:3"],
  ])("that reports at the %s in a downloaded module given %j points at %s", (place, argument, expected) => {
    const files = {
      "main.tf": calls("net"),
      "net/main.tf": calls("far", REMOTE, argument),
      ...installed("net.far", BUCKET),
    };
    const [finding] = run(reportingAt(PLACES[place]), files).diagnostics;
    expect(lineOf(finding)).toBe(expected);
    expect(finding.related.map(lineOf)).toEqual(
      expect.arrayContaining(["main.tf:1", expect.stringContaining(".terraform/")]),
    );
  });

  test.each([
    [undefined, ["a_x.a", "a_y.a", "b.a", "data.a_x.a"]],
    [["a_x"], ["a_x.a"]],
    [
      ["a_*", "data.a_x"],
      ["a_x.a", "a_y.a", "data.a_x.a"],
    ],
  ])("for the types %j is given %j", (resourceTypes, expected) => {
    const rule = ruleWith({ resourceTypes, resource: ({ range, address }, report) => report(range, address) });
    const found = runRule(rule, {
      "main.tf": `${["a_x", "a_y", "b"].map((type) => uses(type)).join("")}data "a_x" "a" {}`,
    });
    expect(found.map(({ detail }) => detail)).toEqual(expected);
  });

  test("reaches the other instances, which are the same objects as those that are referenced", () => {
    const resource = (bucket, report, plan) => {
      if (!plan.resources({ type: "lock" }).some((lock) => lock.referenced("of").includes(bucket)))
        report(bucket.range, bucket.address);
    };
    const text = uses("bucket", "count = 2") + uses("lock", "of = bucket.a[0].id");
    const found = runRule(ruleWith({ resourceTypes: ["bucket"], resource }), { "main.tf": text });
    expect(found.map(({ detail }) => detail)).toEqual(["bucket.a[1]"]);
  });

  test("makes the check incomplete past a limit", () => {
    const { diagnostics, complete } = run(reportingAt(PLACES.block), { "main.tf": uses("bucket", "count = 9999999") });
    expect([diagnostics.map(({ code }) => code), complete]).toEqual([["values-not-checked"], false]);
  });
});

describe("a rule that fails", () => {
  const broken = () => {
    throw new Error("Broken");
  };
  test.each([
    ["throws", broken, /"own" failed on bucket\.a: Error: Broken/],
    ["is async", async () => broken(), /"own" failed on bucket\.a: .* synchronous/],
  ])("because it %s is named with its place, and the others go on", (_, resource, detail) => {
    const other = { ...reportingAt(PLACES.argument), code: "other" };
    const result = check(
      ".",
      inMemory({ "main.tf": BUCKET }, { rules: [ruleWith({ resource }), other], only: ["own", "other"] }),
    );
    expect(result).toMatchObject({
      diagnostics: [{ code: "rule-failed", detail: expect.stringMatching(detail) }, { code: "other" }],
      valid: false,
      complete: false,
    });
    expect(lineOf(result.diagnostics[0])).toBe("main.tf:2");
  });

  test.each(["module", "call", "root"])("in %s makes runRule throw", (method) => {
    expect(() => runRule(ruleWith({ [method]: broken }), { "main.tf": calls("m"), "m/main.tf": "" })).toThrow(
      /"own" failed on/,
    );
  });
});

test("SARIF has a rule's help and URL", () => {
  const rule = { ...reportingAt(PLACES.block), help: "Use a {policy}.", url: "https://example.com/own" };
  const [described] = JSON.parse(formatCheck(run(rule, { "main.tf": BUCKET }), "sarif")).runs[0].tool.driver.rules;
  expect([described.help.text, described.helpUri]).toEqual([rule.help, rule.url]);
});

describe("only", () => {
  const text = `${requires({ aws: {} })}variable "v" {}\nlocals { a = [][0] }\n${uses("random_pet", "x = var.w")}`;
  const codes = (only, files = {}) =>
    check(".", inMemory({ "main.tf": text, ...files }, { only })).diagnostics.map(({ code }) => code);

  test.each(["undeclared-provider", "invalid-index", "undeclared-reference", "unused-variable"])(
    "runs %s alone",
    (code) => {
      expect(codes([code])).toEqual([code]);
    },
  );

  test("still says what could not be read", () => {
    expect(codes(["unused-local"], { "a.tf": calls("far", REMOTE), "b.tf": "}" })).toEqual([
      "module-not-installed",
      "syntax-error",
    ]);
    expect(codes(["invalid-index"], { "main.tf": uses("a", "count = 9999999") })).toEqual(["values-not-checked"]);
    expect(codes(["no-such-rule"])).toEqual(["rule-failed"]);
  });

  test("reads no file that only values need", () => {
    const options = inMemory({
      "main.tf": 'variable "v" {}\nlocals { a = file("a.txt") }',
      "a.txt": "",
      "prod.tfvars": "v = 1",
    });
    const read: string[] = [];
    const fileSystem = new Proxy(options.fileSystem, {
      get: (target, name) =>
        typeof target[name] !== "function"
          ? target[name]
          : (...args) => read.push(String(args[0])) && target[name](...args),
    });
    check(".", { ...options, fileSystem, only: ["undeclared-provider", "unconstrained-provider"] });
    expect(read.filter((path) => /main\.tf|a\.txt|tfvars/.test(path)).map((path) => basename(path))).toEqual([
      "main.tf",
    ]);
  });
});

test("a kept Checker replaces the findings of a root that is added again", () => {
  const fileSystem = new MemoryFileSystem({
    "a/main.tf": `${calls("m", "../m")}locals { a = var.typo }`,
    "b/main.tf": calls("m", "../m"),
    "m/main.tf": uses("aws_vpc"),
  });
  const workspace = new Workspace(".", { fileSystem, env: {} });
  const checker = new Checker(workspace.loader);
  const codesAfter = (path, text, root) => {
    workspace.setText(path, text);
    checker.add(root);
    return checker.result().diagnostics.map(({ code }) => code);
  };
  expect(codesAfter("a/new.tf", "", ["a", "b"])).toEqual(["undeclared-reference", "undeclared-provider"]);
  expect(codesAfter("a/main.tf", calls("m", "../m"), "a")).toEqual(["undeclared-provider"]);
  // The other root still calls the module.
  expect(codesAfter("a/main.tf", "", "a")).toEqual(["undeclared-provider"]);
  expect(codesAfter("m/main.tf", "", "b")).toEqual([]);
});
