terraform {
  required_providers {
    null      = { source = "hashicorp/null", version = ">= 1.3" }
    random    = { version = ">= 1.4" }
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
resource "random_id" "r" { byte_length = 1 }
resource "terraform_data" "r" {}
