terraform {
  required_providers {
    random = { version = ">= 1.4" }
  }
}
resource "random_id" "r" { byte_length = 1 }
