// The commands must agree with each other, and `affected` with itself.

import { posix } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { instancesOf, loadConfig, toPlain } from "../../src/index.js";
import { ChangeMatcher } from "../../src/workspace/affected/trace.js";
import { BACKEND } from "../support/code.js";
import { FUZZ_SEED, fuzzRuns } from "../support/random-hcl.js";
import { inMemory } from "./support.js";

const TARGETS = ["k8s/app.yaml", "lib/x.txt", "app/inner/main.tf", "app/README.md"];

/** Ways to spell a text T. It is also cut in two at some place, as A and B. */
const SPELLINGS = [
  '"<T>"',
  'format("%s<B>", "<A>")',
  'format("<A>%s", "<B>")',
  'join("", ["<A>", "<B>"])',
  '"${tostring("<A>")}<B>"',
  '"<A>${trimspace(" <B>")}"',
  'substr("x<T>x", 1, length("<T>"))',
  'trimprefix("x<T>", "x")',
  '"${trimsuffix("<A>lib/x.txt", "lib/x.txt")}<B>"',
  'replace("<A>lib", "lib", "<B>")',
  'replace("<DASHED>", "-", ".")',
  'split("_", "x_<T>")[1]',
  'regex("_(.*)", "x_<T>")[0]',
  'dirname("<T>/other")',
  'strrev("<BACKWARDS>")',
  'base64decode("<BASE64>")',
  '"<ESCAPED>"',
  'jsondecode("\\"<JSON>\\"")',
  'one(formatlist("%s%s", ["<A>"], "<B>"))',
  'join(".", <PIECES>)',
  '"%{ for part in ["<A>", "<B>"] }${part}%{ endfor }"',
];

/** Ways from the expression X to an argument. */
const ROUTES = [
  'resource "a_b" "c" { path = X }',
  'locals { a = X }\nresource "a_b" "c" { path = local.a }',
  'locals { a = { b = [X] } }\nresource "a_b" "c" { path = lookup(local.a, "b")[0] }',
  'resource "a_b" "c" {\n for_each = toset([X])\n path = each.key\n}',
  'module "m" {\n source = "../echo"\n in = X\n}\nresource "a_b" "c" { path = module.m.out }',
  'resource "terraform_data" "d" { input = [for x in [X] : x] }\nresource "a_b" "c" { path = terraform_data.d.input[0] }',
  'resource "a_b" "c" { path = try(true ? X : "", "") }',
];

function spell(spelling, text, cut) {
  const at = cut % text.length;
  const words = {
    T: text,
    A: text.slice(0, at),
    B: text.slice(at),
    DASHED: text.replaceAll(".", "-"),
    BACKWARDS: [...text].reverse().join(""),
    BASE64: btoa(text),
    ESCAPED: text.replaceAll(".", "\\u002e"),
    JSON: text.replaceAll(".", "\\\\u002e"),
    PIECES: JSON.stringify(text.split(".")),
  };
  return spelling.replace(/<(\w+)>/g, (_, name) => words[name]);
}

const repositories = fc
  .tuple(
    fc.constantFrom(...SPELLINGS),
    fc.constantFrom(...ROUTES),
    fc.constantFrom(...TARGETS),
    fc.boolean(),
    fc.nat(8),
  )
  .map(([spelling, route, target, isFolder, cut]) => {
    const path = posix.relative("app", isFolder && !target.endsWith(".md") ? posix.dirname(target) : target);
    return { target, path, text: route.replace("X", () => spell(spelling, path, cut)) };
  });

const open = (text) =>
  inMemory({
    ...Object.fromEntries(TARGETS.map((name) => [name, name.endsWith(".tf") ? BACKEND : ""])),
    "echo/main.tf": 'variable "in" {}\noutput "out" { value = var.in }',
    "app/main.tf": `${BACKEND}\n${text}`,
  });

const forAll = (holds) => fc.assert(fc.property(repositories, holds), { seed: FUZZ_SEED, numRuns: fuzzRuns(100) });

afterEach(() => vi.restoreAllMocks());

test("a path that resources prints makes affected list the root", () => {
  forAll(({ target, path, text }) => {
    const affected = open(text);
    const [instance] = instancesOf(loadConfig("/r/app", affected.workspace.loader.options)).resources({ type: "a_b" });
    expect(toPlain(instance.value("path"))).toBe(path);
    expect(affected(target).split(" ")).toContain("app");
  });
});

test("affected gives the same answer with and without its prefilter", () => {
  forAll(({ text }) => {
    const affected = open(text);
    const answers = () => TARGETS.map((target) => affected(target));
    const quick = answers();
    const off = vi.spyOn(ChangeMatcher.prototype as never, "prefilterFor").mockReturnValue(undefined as never);
    const slow = answers();
    off.mockRestore();
    expect(quick).toEqual(slow);
  });
});
