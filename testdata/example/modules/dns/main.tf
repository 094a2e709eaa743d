terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 5.31"
    }
  }
}

variable "vpc_id" {
  type = string
}

resource "aws_route53_zone" "internal" {
  name = "example.internal"

  vpc {
    vpc_id = var.vpc_id
  }
}
