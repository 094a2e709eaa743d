resource "random_id" "r" { byte_length = 1 }
resource "null_resource" "r" {}
