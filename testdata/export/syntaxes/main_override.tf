resource "terraform_data" "overridden" {
  triggers_replace = var.region
  count            = 1
  provisioner "local-exec" { command = "b" }
}
variable "overridden" { type = number }
module "child" { optional = var.region }
