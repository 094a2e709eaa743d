import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import {
  buildModule,
  callsIn,
  findBinding,
  nodeAt,
  parseBody,
  parseFile,
  referencesIn,
  Source,
  textOf,
  walkExpression,
  walkModule,
} from "../../src/index.js";

const fail = (_code, _range, detail) => expect.unreachable(detail);
const bodyOf = (text, name = "a.tf") => parseBody(new Source(name, text), fail);
const native = (text) => bodyOf(`a = ${text}\n`).attributes[0].expression;
const json = (value) => bodyOf(JSON.stringify({ a: value }), "a.tf.json").attributes[0].expression;
const moduleOf = (text, name = "a.tf", engine = "terraform") =>
  buildModule([parseFile(new Source(name, text), engine)]);

describe("walkExpression", () => {
  test("enters and leaves each node, and passes over the inside on request", () => {
    const events = [];
    walkExpression(native("f(1, [2])"), {
      enter: (node) => events.push(`>${node.kind}`) && node.kind !== "tuple",
      exit: (node) => events.push(`<${node.kind}`),
    });
    expect(events.join(" ")).toBe(">call >number <number >tuple <tuple <call");
  });

  test("ignores what a plain function returns", () => {
    const kinds = [];
    walkExpression(native("[1]"), ({ kind }) => kinds.push(kind) < 0);
    expect(kinds).toEqual(["tuple", "number"]);
  });

  test("knows what each name is bound to", () => {
    const seen = [];
    walkExpression(native('[for k, v in v : "%{ for k in k }${k}${v}%{ endfor }"]'), (node, bindings) => {
      const binding = node.kind === "variable" && findBinding(node.name, bindings);
      if (node.kind === "variable") seen.push(binding ? `${binding.holds} of ${binding.binder.kind}` : "free");
    });
    expect(seen).toEqual(["free", "key of for", "value of template-for", "value of for"]);
  });

  test("sees into JSON templates, at the right offsets after escapes", () => {
    const expression = json({ "${var.k}": ['é\n${lookup(var.a, "x", upper(var.b))}', "$${var.no}"] });
    expect(referencesIn(expression).map(textOf)).toEqual(["var.k", "var.a", "var.b"]);
    expect(callsIn(expression).map(textOf)).toEqual(['lookup(var.a, \\"x\\", upper(var.b))', "upper(var.b)"]);
  });
});

describe("walkModule", () => {
  const NATIVE = `
    variable "v" {
      type        = map(object({ a = optional(list(string)) }))
      description = "var.no"
      validation {
        condition     = length(var.v) > 0
        error_message = "x"
      }
    }
    resource "a_b" "c" {
      provider   = a.west[var.key]
      depends_on = [a_b.d]
      dynamic "rule" {
        for_each = rule.outer
        iterator = it
        content {
          x = "\${it.value}\${rule.free}"
          dynamic "inner" {
            for_each = it.value
            content { y = upper(inner.key) }
          }
        }
      }
      lifecycle {
        ignore_changes       = [tags.Name]
        replace_triggered_by = [a_b.e]
      }
      provisioner "local-exec" {
        when    = destroy
        command = self.id
      }
    }
    module "m" {
      source    = "./m"
      providers = { a.x = a.west }
      when      = local.when
    }
    import {
      to = a_b.c[local.index]
      id = "x"
    }
    moved {
      from = a_b.old
      to   = a_b.c
    }
  `;
  const inner = { for_each: "${it.value}", content: { y: "${upper(inner.key)}" } };
  const JSON_TEXT = JSON.stringify({
    variable: {
      v: {
        type: "map(object({ a = optional(list(string)) }))",
        description: "${var.no}",
        validation: { condition: "${length(var.v) > 0}", error_message: "x" },
      },
    },
    resource: {
      a_b: {
        c: {
          provider: "a.west[var.key]",
          depends_on: ["a_b.d"],
          plain: { "//": "${var.no}" },
          dynamic: {
            rule: {
              for_each: "${rule.outer}",
              iterator: "it",
              content: { x: "${it.value}${rule.free}", dynamic: { inner } },
            },
          },
          lifecycle: { ignore_changes: ["tags.Name"], replace_triggered_by: ["a_b.e"] },
          provisioner: { "local-exec": { when: "destroy", command: "${self.id}" } },
        },
      },
    },
    module: { m: { source: "./m", providers: { "a.x": "a.west" }, when: "${local.when}" } },
    import: { to: "a_b.c[local.index]", id: "x" },
    moved: { from: "a_b.old", to: "a_b.c" },
  });

  test.each([
    ["a.tf", NATIVE],
    ["a.tf.json", JSON_TEXT],
  ])("finds the real references and calls of %s, and no others", (name, text) => {
    const references = [];
    const calls = [];
    walkModule(moduleOf(text, name, "opentofu"), {
      reference: (reference, blocks, { part, attribute }) =>
        references.push(`${textOf(reference)} in ${part.address} ${blocks.at(-1).type} ${attribute.name}`),
      call: (call) => calls.push(call.name),
    });
    expect(references).toEqual([
      "var.v in var.v validation condition",
      "var.key in a_b.c resource provider",
      "a_b.d in a_b.c resource depends_on",
      "rule.outer in a_b.c dynamic for_each",
      "rule.free in a_b.c content x",
      "a_b.e in a_b.c lifecycle replace_triggered_by",
      "self.id in a_b.c provisioner command",
      "local.when in module.m module when",
      "local.index in import import to",
    ]);
    expect(calls).toEqual(["length", "upper"]);
  });

  test.each([
    ["a.tf", NATIVE],
    ["a.tf.json", JSON_TEXT],
  ])("meets the same nodes in each walk of %s", (name, text) => {
    const module = moduleOf(text, name);
    const walk = () => {
      const nodes = [];
      const add = (node) => nodes.push(node);
      walkModule(module, { block: add, attribute: add, expression: add });
      return nodes;
    };
    const first = new WeakSet(walk());
    walkModule(module, { reference() {}, mentioning: /a/ });
    expect(walk().filter((node) => !first.has(node))).toEqual([]);
  });
});

describe("nodes as data", () => {
  const text = `resource "a_b" "c" {\n  count = 1\n  x = "${"long".repeat(500)}"\n}\nnope {}\n`;

  test("a model and its block share their attributes", () => {
    const { count, block, body } = moduleOf(text).resources.get("a_b.c");
    expect(block.body.attributes[0]).toBe(count);
    expect(block.body.attributes[1]).toBe(body.attributes[0]);
    expect({ ...body }.attributes).toHaveLength(1);
  });

  test("a diagnostic has lines in JSON, also after a spread", () => {
    const [diagnostic] = moduleOf(text).diagnostics;
    expect(JSON.parse(JSON.stringify({ ...diagnostic }))).toMatchObject({
      code: "unsupported-block",
      range: { filename: "a.tf", start: { line: 5, column: 1 }, end: { line: 5, column: 5 } },
    });
  });

  test("a resource is short in a log", () => {
    const logged = inspect(moduleOf(text).resources.get("a_b.c"));
    expect(logged).toContain("a.tf:1:1");
    expect(logged.split("\n").length).toBeLessThan(40);
    expect(logged).not.toContain("longlong");
  });
});

describe("editors", () => {
  const text = '\ufeffa "b" {\r\n  dynamic "d" {\r\n    content { x = "🚀${f(d.key)}" }\r\n  }\r\n}\r\n';
  const body = bodyOf(text);

  test("a position counts UTF-16 code units from zero, and leads back to its offset", () => {
    const offset = text.indexOf("f(");
    expect(body.source.editorPosition(offset)).toEqual({ line: 2, character: 23 });
    expect(body.source.offsetAt({ line: 2, character: 23 })).toBe(offset);
    expect(body.source.offsetAt({ line: 0, character: 0 })).toBe(1);
    expect(body.source.offsetAt({ line: 0, character: 99 })).toBe(text.indexOf("\r"));
    expect(body.source.offsetAt({ line: 99, character: 0 })).toBe(text.length);
  });

  test("nodeAt gives all that is around the cursor", () => {
    const { node, blocks, attribute, expressions, bindings } = nodeAt(body, text.indexOf("key") + 3);
    expect(blocks.map(({ type }) => type)).toEqual(["a", "dynamic", "content"]);
    expect(expressions.map(({ kind }) => kind)).toEqual(["template", "call", "get-attribute"]);
    expect([textOf(node), attribute.name, bindings.name]).toEqual(["d.key", "x", "d"]);
    expect(nodeAt(body, text.indexOf("x =")).node).toBe(attribute);
    expect(nodeAt(body, text.length)).toBeUndefined();
  });

  test("nodeAt goes into a JSON template", () => {
    const source = '{"a": {"b": "x ${var.c}"}}';
    expect(textOf(nodeAt(bodyOf(source, "a.json"), source.indexOf("c}")).node)).toBe("var.c");
  });
});
