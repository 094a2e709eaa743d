provider "null" {}
run "setup" {
  module { source = "./helper" }
}
