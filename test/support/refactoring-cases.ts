// What the engines say of moved, removed and import blocks. The interop tests hold each case against both programs.

const resource = (name, body = "") => `resource "terraform_data" "${name}" { ${body} }\n`;
const call = (body = "") => `module "m" {\nsource = "./m"\n${body}\n}\n`;
/** "@a" stands for "terraform_data.a". */
const block = (type, ...lines) => `${type} {\n${lines.join("\n").replaceAll("@", "terraform_data.")}\n}\n`;
const moved = (from, to) => block("moved", `from = ${from}`, `to = ${to}`);
const removed = (from) => block("removed", `from = ${from}`, "lifecycle { destroy = false }");
const imported = (to, id = '"1"') => block("import", `to = ${to}`, `id = ${id}`);
const importedEach = (each, to = "@a[each.key]", id = '"1"') =>
  block("import", `for_each = ${each}`, `to = ${to}`, `id = ${id}`);

const A = resource("a");
const B = resource("b");
const COUNTED = resource("a", "count = 1");
const KEYED = resource("a", 'for_each = toset(["x"])');

/** Who refuses it, the root's text, and that of the module in ./m. */
const CASES: ["both" | "neither" | "terraform" | "opentofu", string, string?][] = [
  ["both", moved("@a", "@a")],
  ["both", resource("a", "count = 0") + moved("@a", "@b")],
  ["both", A + moved("@a", "@b[0]")],
  ["neither", COUNTED + moved("@a", "@a[0]")],
  ["neither", COUNTED + moved("@a", "@b[0]")],
  ["neither", A + moved("@a[0]", "@a")],
  ["neither", moved("@a", "@b") + moved("@a", "@b")],
  ["both", moved("@a", "@b") + moved("@a", "@c")],
  ["both", moved("@a", "@b") + moved("@c", "@b")],
  ["neither", moved("@a", "@b") + moved("@c[0]", "@b")],
  ["neither", moved("@a", "@b") + moved("@a[0]", "@c[0]")],
  ["neither", moved("@a", "@b") + moved("@b", "@b[0]")],
  ["both", moved("@a", "@b") + moved("@a", "@b[0]")],
  ["both", moved("@a[0]", "@b[0]") + moved("@b", "@a")],
  ["both", moved("@a[0]", "@b") + moved("@b", "@a[0]")],
  ["neither", moved("@a", "@a[0]") + moved("@a[0]", '@a["x"]')],
  ["both", call("count = 0") + moved("module.m", "module.n")],
  ["both", call() + moved("module.m", "module.m[0]")],
  ["both", call("count = 1") + moved("module.m[0].@a", "@b")],
  ["neither", call("count = 1") + moved("module.m.@a", "@b")],
  ["neither", call("count = 0"), A + moved("@a", "@b")],
  ["both", call("count = 2"), A + moved("@a", "@b")],
  ["both", call("count = 0"), moved("@a", "@b") + moved("@b", "@a")],
  ["both", call() + moved("@y", "module.m.@a"), A + moved("@x", "@a")],
  ["neither", call() + moved("@y", "module.m.@x"), A + moved("@x", "@a")],
  ["neither", call("count = 1") + moved("module.m", "module.m[0]"), A + moved("@x", "@a")],
  ["both", call() + moved("module.n", "module.m") + moved("module.n.@x", "module.m.@a")],
  ["neither", call() + moved("module.n", "module.m") + moved("module.m.@x", "module.m.@a")],
  ["neither", call() + moved("module.n", "module.m") + moved("module.n.@x", "module.n.@a")],
  ["both", call("count = 1") + moved("module.m", "module.m[0]") + moved("module.m.@x", "module.m[0].@a")],
  ["neither", moved("module.a", "module.a.module.b")],
  ["both", moved("module.a", "module.b") + moved("module.b[0]", "module.a[0]")],
  ["neither", moved("module.a[0]", "module.b[0]") + moved("module.b[1]", "module.a[1]")],
  ["neither", moved("module.a", "module.b") + moved("module.b", "module.b[0]")],

  ["both", resource("a", "count = 0") + removed("@a")],
  ["both", call("count = 0") + removed("module.m")],
  ["both", call("count = 0") + removed("module.m.@a")],
  ["both", call("count = 0"), A + removed("@a")],
  ["neither", removed("@a") + removed("@a") + moved("@x", "@a")],

  ["neither", A + imported("@a")],
  ["both", imported("@a")],
  ["both", imported("module.m.@a")],
  ["both", call() + imported("module.m.@b")],
  ["both", A + imported("@a[0]")],
  ["both", COUNTED + imported("@a")],
  ["both", COUNTED + imported('@a["0"]')],
  ["both", COUNTED + imported("@a[1]")],
  ["both", call("count = 1") + imported("module.m.@a")],
  ["both", call("count = 1") + imported("module.m[1].@a")],
  ["neither", call("count = 1") + imported("module.m[0].@a")],
  ["both", importedEach("{}")],
  ["neither", A + importedEach("[]", "@a[each.key]", "null")],
  ["neither", COUNTED + importedEach('["x"]')],
  ["both", KEYED + importedEach("{ x = 1, y = 2 }")],
  ["both", COUNTED + importedEach('"x"')],
  ["opentofu", COUNTED + importedEach('tolist(["x"])')],
  ["opentofu", COUNTED + importedEach("toset([0])")],
  ["opentofu", COUNTED + importedEach("null")],
  ["opentofu", COUNTED + importedEach('sensitive(["x"])')],
  ["opentofu", A + importedEach("[1, 2]", "@a")],
  ["opentofu", COUNTED + importedEach("[0]") + importedEach("[0]")],
  ["terraform", COUNTED + imported("@a[1 - 1]")],
  ["both", COUNTED + importedEach("[true]", "@a[each.value]")],
  ["both", COUNTED + importedEach("[null]", "@a[each.value]")],
  ["both", COUNTED + importedEach("[sensitive(0)]", "@a[each.value]")],
  ["both", A + imported("@a", "null")],
  ["both", A + imported("@a", '["x"]')],
  ["both", A + imported("@a", '{ a = "1" }["b"]')],
  ["neither", A + imported("@a", "1")],
  ["terraform", A + imported("@a", '""')],
  ["opentofu", A + imported("@a", 'sensitive("x")')],
  ["terraform", KEYED + importedEach("@a")],
  ["both", KEYED + block("locals", "all = @a") + importedEach("local.all")],
  ["both", resource("a", 'input = "x"') + imported("@a", "@a.input")],
  ["neither", A + resource("b", 'input = "x"') + imported("@a", "@b.input")],
  ["both", resource("a", 'input = "x"') + resource("b", "input = terraform_data.a.input") + imported("@a", "@b.input")],
  ["neither", B + imported("@b") + moved("@a", "@b")],
];

export function refactoringCases(engine) {
  return CASES.map(([refusers, root, child = A]) => ({
    isRefused: refusers === "both" || refusers === engine,
    files: { "main.tf": root, "m/main.tf": child },
  }));
}
