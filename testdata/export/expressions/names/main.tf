variable "__proto__" {}
variable "dynamic" {}
