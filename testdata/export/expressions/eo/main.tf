output "e" {
  value     = "***"
  ephemeral = true
}
variable "r" {
  default = null
  type    = string
}
