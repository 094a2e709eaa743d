// Snippets of configuration that many tests need.
export const EMPTY = "locals {}\n";
export const BACKEND = 'terraform {\n  backend "local" {}\n}\n';

export function call(source, name = "child", more = "") {
  return `module "${name}" {\n  source = "${source}"\n${more}\n}\n`;
}

export function testRun(source) {
  return `run "setup" {\n  module {\n    source = "${source}"\n  }\n}\n`;
}

export function backend(type, settings = "") {
  return `terraform {\n  backend "${type}" {\n${settings}\n  }\n}\n`;
}

export function remoteState(type, config, more = "") {
  return `data "terraform_remote_state" "other" {\n  backend = "${type}"\n  config = {\n${config}\n  }\n${more}\n}\n`;
}
