terraform {
  required_providers {
    null = { source = "hashicorp/null", version = "~>3.0" }
    rnd  = { source = "hashicorp/random", version = ">= 3" }
  }
}
provider "null" { version = ">= 2" }
provider "null" { alias = "a" }
provider "rnd" { alias = "z" }
resource "null_resource" "r" {}
resource "null_resource" "a" { provider = null.a }
resource "random_id" "r" {
  byte_length = 1
  provider    = rnd
}
resource "random_id" "impl" { byte_length = 1 }
module "inh" { source = "./inh" }
module "pass" {
  source    = "./pass"
  providers = { null = null.a, null.x = null }
}
module "none" {
  source    = "./inh"
  providers = {}
}
module "own" { source = "./own" }
module "ren" { source = "./ren" }
module "renp" {
  source    = "./ren"
  providers = { nn = null.a }
}
module "deep" { source = "./deep" }
module "proxy" {
  source    = "./proxy"
  providers = { null.p = null.a, null = null.a }
}
module "req" { source = "./req" }
module "ren2" {
  source    = "./ren2"
  providers = { random = rnd.z }
}
module "ren3" {
  source    = "./ren2"
  providers = { random = rnd }
}
module "unused" { source = "./unused" }
module "mid" {
  source    = "./mid"
  providers = { nn = null.a }
}
