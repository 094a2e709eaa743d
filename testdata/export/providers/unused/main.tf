terraform {
  required_providers {
    other = { source = "hashicorp/null", version = ">= 1.5" }
    rnd   = { source = "hashicorp/null" }
  }
}
