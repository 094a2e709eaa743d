// Configurations that need no provider, each with the code that `check` must give it, or none.
// test/interop/names.test.ts holds the same list against both engines.

const local = (expression) => `locals { l = ${expression} }\n`;
const resource = (body, name = "a") => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const call = (body = "", name = "m") => `module "${name}" {\nsource = "./m"\n${body}\n}\n`;
const rule = (type, condition) => `${type} {\ncondition = ${condition}\nerror_message = "No."\n}`;
const variable = (name, condition) => `variable "${name}" {\ndefault = 1\n${rule("validation", condition)}\n}\n`;
const command = (text) => `provisioner "local-exec" {\ncommand = ${text}\n}`;
const OFF = 'variable "off" { default = false }\nvariable "none" { default = [] }\n';
const DATA = 'data "terraform_remote_state" "d" {\nbackend = "local"\n}';

/** Its output `o` needs `i` but not `j`. */
export const CHILD = {
  "m/main.tf": 'variable "i" { default = 1 }\nvariable "j" { default = 1 }\noutput "o" { value = var.i }\n',
};

export const MISTAKES = {
  "undeclared-reference": [
    local("var.x"),
    local("try(local.x, 1)"),
    local("true ? 1 : module.x.o"),
    local("data.a_b.c.id"),
    local("output.o"),
    resource("count = 0\ninput = a_b.c.id"),
    resource("depends_on = [a_b.c]"),
    resource("lifecycle { replace_triggered_by = [terraform_data.x] }"),
    resource(command("var.x")),
    variable("v", "var.v == var.x"),
    `${resource("")}import {\nto = terraform_data.a\nid = var.x\n}\n`,
  ],
  "invalid-reference": [local("foo"), local('var["x"]'), local("module"), local("path.x"), local("terraform.env")],
  "misplaced-reference": [
    local("try(each.key, 1)"),
    resource("for_each = {}\ninput = count.index"),
    resource("count = count.index"),
    resource("input = self.id"),
    resource(`lifecycle {\n${rule("precondition", 'self.id == ""')}\n}`),
    call("i = each.key"),
    call("count = 1\ni = each.key"),
    `check "c" {\n${DATA}\n${rule("assert", "path.root != 1")}\n}\n${local("data.terraform_remote_state.d")}`,
  ],
  "wrong-instance-key": [
    resource("count = 1") + local("try(terraform_data.a.id, 1)"),
    resource("for_each = { id = 1 }") + local("terraform_data.a.id"),
    resource("") + local("terraform_data.a[0].id"),
    call("count = 1") + local("module.m.o"),
  ],
  "unknown-function": [
    local('uper("a")'),
    local("[for x in [1] : uper(x)]"),
    `locals { on = true }\n${local("local.on ? uper(1) : 1")}`,
    resource("count = 0\ninput = uper(1)"),
  ],
  "wrong-argument-count": [local("upper()"), OFF + local("upper(var.off, var.off)")],
  "unknown-module-output": [call() + local("module.m.x"), call("count = 1") + local("true ? module.m[*].x : []")],
  "circular-reference": [
    local("try(local.l, 1)"),
    "locals {\na = true ? 1 : local.b\nb = local.a\n}\n",
    resource("input = terraform_data.a.id"),
    resource(command("local.l")) + local("terraform_data.a.id"),
    variable("a", "var.a == var.b") + variable("b", "var.a == var.b"),
    call("i = module.m.o"),
    call("j = module.m"),
    call("count = module.m[0].o"),
    call("depends_on = [terraform_data.a]") + resource("input = module.m.o"),
    call("count = 1\nj = terraform_data.a.id") + resource("input = module.m[*].o"),
  ],
};

export const SOUND = [
  local("[for local in [{ x = 1 }] : local.x]"),
  local('try(uper("a"), upper(), 1)'),
  local('false && uper("a")'),
  local("[for x in [] : uper(x)]"),
  local('core::upper("a")'),
  local("terraform.workspace"),
  OFF + local('var.off ? uper("a") : 1'),
  OFF + local('"%{ if var.off }${uper(1)}%{ endif }"'),
  OFF + local("var.none[*].a[uper(1)]"),
  OFF + call() + local("var.off ? module.m.x : 1"),
  call() + local("can(module.m.x)"),
  call("count = 0\ni = each.key"),
  call("j = module.m.o"),
  call("j = module.n.o") + call("j = module.m.o", "n"),
  call("j = terraform_data.a.id") + resource("depends_on = [module.m.o]"),
  resource(command('"${self.id}${terraform_data.a.id}"')),
  resource("for_each = {}\ninput = terraform_data.a"),
  resource("connection { host = var.x }"),
  resource(`lifecycle {\n${rule("postcondition", 'self.id != ""')}\n}`),
  variable("v", "var.v == 1"),
  'provider "terraform" {\nalias = "unused"\nx = var.x\n}\n',
];
