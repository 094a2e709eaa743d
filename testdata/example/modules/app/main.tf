terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 4.0"
    }
    random = {
      source  = "hashicorp/random"
      version = "~> 3.6"
    }
  }
}

variable "vpc_id" {
  type = string
}

resource "random_pet" "name" {}

resource "aws_security_group" "app" {
  name   = random_pet.name.id
  vpc_id = var.vpc_id
}
