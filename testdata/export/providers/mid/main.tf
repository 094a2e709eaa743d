terraform {
  required_providers {
    nn = { source = "hashicorp/null", version = ">= 1.6" }
  }
}
module "r" { source = "../ren" }
module "p" {
  source    = "../inh"
  providers = { null = nn }
}
module "q" {
  source    = "../pass"
  providers = { null = null, null.x = null }
}
