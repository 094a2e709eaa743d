resource "terraform_data" "keyed" { for_each = { "a\"\n$${%%{é\u0001\u007f\u00a0😀\U000e0001" = 1 } }
resource "terraform_data" "after" {
  depends_on = [terraform_data.keyed["a\"\n$${%%{é\u0001\u007f\u00a0😀\U000e0001"], resource.terraform_data.one, "terraform_data.c"]
  input      = <<-TEXT
    %{for item in local.l}${item.a.b}${var.dep}%{endfor}
    %{if var.any}${path.cwd}%{else}${local.i}%{endif}
  TEXT
}
output "instance_key" { value = terraform_data.keyed["a\"\n$${%%{é\u0001\u007f\u00a0😀\U000e0001"].id }
output "step_keys" {
  value = try(var.m["\u0007\u0008\u007f\u0085\u00a0😀\U000e0001\\"], var.m["e\u0301"], var.m[0.00001], var.m[1234567890], var.m[12345678901], var.m[0.0001], module.m.o["a"], 0)
}
output "infinite" { value = 1 / 0 > 1 }
output "holds_infinity" { value = true ? 1 : 1 / 0 }
output "shadowed" { value = { for var, local in local.o : var => local... } }
output "splat_of_constant" { value = [{ a = 1 }][*].a }
output "index_of_constant" { value = { a = [1, 2] }.a[1] }
output "failed_index" { value = try([1][2], 0) }
output "converted" { value = true ? 1 : "a" }
variable "__proto__" { default = { __proto__ = 1, constructor = 2 } }
output "__proto__" { value = var.__proto__ }
module "__proto__" {
  source    = "./names"
  __proto__ = 1
  dynamic   = 2
}
