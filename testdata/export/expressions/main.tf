variable "s" {
  type        = string
  default     = "***" # as an export masks it
  sensitive   = true
  description = "d"
}
variable "n" { default = null }
variable "big" { default = 123456789012345678901234567890.5 }
variable "o" {
  type     = object({ a = optional(string, "q"), b = set(number), c = optional(list(any)) })
  default  = { b = [3, "1", 3] }
  nullable = false
}
variable "m" { default = { k = "v", "a b" = 1, "a\"\n$${é\u0001" = 2, "1" = 2, "true" = 1 } }
variable "any" {
  type    = any
  default = false
}
variable "eph" {
  ephemeral = true
  default   = ""
}
variable "dep" {
  deprecated = "old"
  default    = 0
}
locals {
  l = [{ a = { b = 1 } }, { a = { b = 1 } }]
  o = { a = { b = { c = 1 } } }
  i = 0
}
resource "terraform_data" "one" { input = { a = { b = 1 } } }
resource "terraform_data" "c" {
  count      = 2
  input      = count.index
  depends_on = [terraform_data.one, module.m, module.mc[0], terraform_data.f["a"], module.m.o, var.s]
}
resource "terraform_data" "f" {
  for_each         = { a = { x = 1 } }
  input            = [each.key, each.value.x]
  triggers_replace = null
  connection { host = "h" }
  provisioner "local-exec" {
    command     = "echo ${self.id} ${self.input[0]}"
    environment = { a = "b" }
    when        = create
    on_failure  = continue
    connection { host = "h" }
  }
  provisioner "file" {
    content     = "a"
    destination = "b"
  }
  provisioner "remote-exec" { inline = [] }
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "empty" {}
resource "terraform_data" "esc" {
  _ { input = 1 }
}
resource "terraform_data" "nc" { count = true ? 0 : 1 }
resource "terraform_data" "nf" { for_each = toset([]) }
data "null_data_source" "d" { inputs = { a = "b" } }
ephemeral "random_password" "p" { length = 3 }
check "c" {
  data "null_data_source" "in" {}
  assert {
    condition     = data.null_data_source.in.id != ""
    error_message = "x"
  }
}
module "m" {
  source = "./m/"
  a      = 1
  b      = ephemeral.random_password.p.result
}
module "mc" {
  source     = "./m"
  count      = 1
  depends_on = [terraform_data.one]
}
module "e" {
  source   = "./e"
  for_each = var.m
}
output "a1" { value = [local.o.a.b.c, local.l[0].a.b, local.l.0.a, local.l[local.i].a, local.l[*].a.b, local.l.*.a] }
output "a2" { value = [var.m.k, var.m["a b"], var.m["a\"\n$${é\u0001"], var.m[1], var.m[true], var.m["${"k"}"], var.m[("k")]] }
output "a3" { value = [terraform_data.one, terraform_data.one.input.a.b, terraform_data.c[0].id, terraform_data.c[*].id, terraform_data.f["a"], resource.terraform_data.one.id] }
output "a4" { value = [module.m, module.m.o, module.m.o.a.b, module.m["o"], module.mc[0], module.mc[0].o.a, module.mc[*].o, module.mc[local.i].o] }
output "a5" { value = [path.module, path.root, terraform.workspace, data.null_data_source.d.inputs.a, data.null_data_source.d] }
output "a6" { value = [for x in local.l : x.a if local.i == 0] }
output "a7" { value = [for x in [1, 2] : x * 2] }
output "a8" { value = upper("a") }
output "a9" { value = true ? 1 : local.i }
output "b1" { value = false ? upper("a") : "b" }
output "b2" { value = null }
output "b3" { value = [1 / 3, 1e30, 1e-9, 0.1, -0, 9007199254740993, "<&>"] }
output "b4" { value = { __proto__ = 1, (local.i) = 2, a = [] } }
output "b5" { value = { a = 1, b = upper("x") } }
output "b6" { value = "a${1}%{if true}b%{endif}" }
output "b7" { value = [false && local.i == 0] }
output "b8" { value = true || upper("a") == "A" }
output "b9" { value = try(local.l[1.5], local.l[-1], local.l[1e30], local.l[null], terraform_data.c[1.0].id, terraform_data.c["0"].id, local.l[9007199254740993], 1) }
output "c1" {
  value       = var.s
  sensitive   = true
  description = "d"
  depends_on  = [terraform_data.c[0]]
}
output "c2" { value = (local.o).a.b }
output "c3" { value = true ? 1 : local.o.a.b.c }
output "c4" { value = { local = 1 } }
output "c5" { value = "" }
output "c6" { value = [for k in [] : local.i] }
output "c7" { value = false ? [] : null }
output "c8" { value = 1e30 }
output "c9" { value = [local.l[0].a["b"], local.l[*].a["b"], local.l[*][local.i == 0 ? "a" : "b"]] }
module "eo" { source = "./eo" }
