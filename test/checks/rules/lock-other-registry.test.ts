import { expect, test } from "vitest";
import { findings, locks, uses } from "../support.js";

const FILES = {
  ".terraform.lock.hcl": locks("aws", "5.0.0") + locks("null", "3.0.0"),
  "main.tf": uses("aws_vpc") + uses("null_resource"),
};
const found = (code, files, engine = "opentofu") => findings(code, files, { engine });

test("a lock file from before a move to OpenTofu gets one warning, and no other finding", () => {
  expect(found("lock-other-registry", FILES)).toMatchObject([
    { severity: "warning", detail: expect.stringContaining("hashicorp/aws 5.0.0, hashicorp/null 3.0.0") },
  ]);
  expect([found("lock-missing-provider", FILES), found("lock-unused-provider", FILES)]).toEqual([[], []]);
  expect(found("lock-other-registry", FILES, "terraform")).toEqual([]);
});

test("its pins must still meet the constraints", () => {
  const versions = 'terraform {\n  required_providers {\n    aws = { version = "~> 6.0" }\n  }\n}\n';
  expect(found("lock-version-mismatch", { ...FILES, "versions.tf": versions })).toHaveLength(1);
});
