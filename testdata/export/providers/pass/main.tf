terraform {
  required_providers {
    null = { source = "hashicorp/null", version = ">= 1.0", configuration_aliases = [null.x] }
  }
}
resource "null_resource" "r" {}
resource "null_resource" "x" { provider = null.x }
module "i" { source = "../inh" }
module "j" {
  source    = "../inh"
  providers = { null = null.x }
}
