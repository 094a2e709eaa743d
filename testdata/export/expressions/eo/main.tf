output "e" {
  value     = 1
  ephemeral = true
}
variable "r" {
  default = null
  type    = string
}
