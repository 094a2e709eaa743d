variable "a" { default = 1 }
variable "b" {
  default   = "***"
  ephemeral = true
}
output "o" { value = { a = { b = 1 } } }
output "e" {
  value      = 1
  deprecated = "gone"
}
