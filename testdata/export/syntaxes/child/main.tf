variable "needed" {}
variable "optional" { default = 1 }
