terraform {
  required_providers {
    nn = { source = "hashicorp/null", version = ">= 1.2" }
  }
}
resource "null_resource" "r" { provider = nn }
module "i" { source = "../inh" }
