terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
variable "region" { default = "north" }
variable "overridden" {
  default     = "1"
  description = "Kept"
}
resource "terraform_data" "overridden" {
  input = 1
  provisioner "local-exec" { command = "replaced" }
}
module "child" {
  source = "./child"
  needed = 1
}
module "escaped" {
  source = ".//child/../child"
  needed = 2
  _ { optional = 1 }
}
output "functions" {
  value = [provider::terraform::encode_expr(provider::terraform::encode_expr(var.region)), core::upper(var.region)]
}
resource "terraform_data" "imported" { count = 0 }
import {
  for_each = []
  to       = terraform_data.imported[0]
  id       = "a"
}
moved {
  from = null_resource.old
  to   = null_resource.new
}
