provider "null" { alias = "p" }
provider "null" {}
resource "null_resource" "r" {}
resource "null_resource" "p" { provider = null.p }
module "i" { source = "../inh" }
