resource "null_resource" "r" {}
resource "terraform_data" "r" {}
