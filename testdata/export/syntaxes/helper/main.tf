resource "random_id" "helper" { byte_length = 1 }
