terraform {
  required_providers {
    null = { source = "hashicorp/null", version = ">= 1.1" }
  }
}
provider "null" {}
provider "null" {
  alias   = "o"
  version = "< 9"
}
resource "null_resource" "r" {}
resource "null_resource" "o" { provider = null.o }
module "i" { source = "../inh" }
