import { expect, test } from "vitest";
import { tempTree } from "../support/folders.js";
import { tftree } from "../support/programs.js";

const root = (count) => `resource "aws_vpc" "a" { count = ${count} }\nresource "aws_eip" "a" {}\n`;
const files = Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((count) => [`r${count}/main.tf`, root(count)]));

test("many roots are summed up, unless a filter asks for rows", async () => {
  const cwd = tempTree(files);
  const { stdout } = await tftree(["resources", "-r"], { cwd });
  expect(stdout).toMatch(/^35 resources in 7 roots\.\n {2}28 {2}aws_vpc\n {3}7 {2}aws_eip\n\nBy root\n {2}8 {2}r7\n/);
  expect(stdout).not.toContain("aws_vpc.a[0]");
  expect((await tftree(["resources", "-r", "--type", "aws_vpc"], { cwd })).stdout).toContain("aws_vpc.a[6]");
});
