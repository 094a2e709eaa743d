import { describe, expect, test } from "vitest";
import { maskSource, parseModuleSource, parseRegistrySource } from "../../src/addresses/module-source.js";
import { Problem } from "../../src/util/wording.js";
import { answerOf, ENGINES, readVectors } from "../versions/vectors.js";

describe.each(ENGINES)("%s", (engine) => {
  test.each(readVectors("module-sources").vectors)("source $source", (vector) => {
    const { kind, normalized, package: whole = normalized } = answerOf(vector, engine);
    const source = parseModuleSource(vector.source, engine);
    expect(parseRegistrySource(vector.source, engine) instanceof Problem).toBe(kind !== "registry");
    if (kind === "invalid") expect(source).toBeInstanceOf(Problem);
    else expect(source).toMatchObject(kind === "local" ? { kind, normalized } : { kind, normalized, package: whole });
  });
});

// As Terraform 1.15.5 reads them.
test.each([
  ["github.com/o/r?", "git::https://github.com/o/r.git"],
  ["github.com/o/r%zz", undefined],
  ["https://[::1]:80/a.zip", "https://[::1]:80/a.zip"],
  ["https://[x]/a.zip", undefined],
  ["https://h%41.test/a", undefined],
  ["git::https://u:p/w@h.test/a.git", undefined],
  ["git::git::https://h.test/r", "git::git::https://h.test/r"],
  ["git@h.test:o/r r.git?ref=a~b*c d&x", "git::ssh://git@h.test/o/r%20r.git?ref=a~b%2Ac+d&x="],
])("normalises %s to %s", (text, normalized) => {
  expect(parseModuleSource(text, "terraform").normalized).toBe(normalized);
});

test.each([
  ["github.com/o/r/x?ref=a/b", { getter: "git", url: "https://github.com/o/r.git?ref=a/b", ref: "a/b" }],
  ["git@example.com:o/r.git?ref=a/b", { getter: "git", ref: "a/b" }],
  ["git://example.com/r.git?ref=", { getter: "git", ref: undefined }],
  ["HTTPS://example.com/m.zip?ref=1", { getter: "https", ref: undefined }],
  ["b.s3.amazonaws.com/m.zip//x", { getter: "s3", url: "https://s3.amazonaws.com/b/m.zip", subdirectory: "x" }],
  ["/srv/m", { getter: "file", url: "file:///srv/m" }],
])("tells an installer how to fetch %s", (text, expected) => {
  expect(parseModuleSource(text, "terraform")).toMatchObject(expected);
});

test.each([
  ["git::https://u:SECRET@example.com/r.git//x?ref=v1", "git::https://***@example.com/r.git//x?ref=v1"],
  ["git::https://SECRET@example.com/r.git", "git::https://***@example.com/r.git"],
  ["https://SECRET:x-oauth-basic@example.com/r", "https://***@example.com/r"],
  ["https://u:a/SECRET@b@example.com/r?ref=a@1", "https://***@example.com/r?ref=a@1"],
  ["u:SECRET@example.com/a/b/c", "***@example.com/a/b/c"],
  ["git::ssh://u:SECRET@example.com/r", "git::ssh://***@example.com/r"],
  ["git@example.com:r.git?sshkey=SECRET==&ref=v1", "git@example.com:r.git?sshkey=***&ref=v1"],
  ["s3::example.com/k?aws_access_key_secret=SECRET&sig=SECRET", "s3::example.com/k?aws_access_key_secret=***&sig=***"],
])("masks %s", (text, masked) => {
  expect(maskSource(text)).toBe(masked);
  for (const parse of [parseModuleSource, parseRegistrySource]) {
    expect(parse(text, "terraform").message ?? "").not.toContain("SECRET");
  }
});

test.each(["./a@b?c=d", "git::ssh://deploy@example.com:22/r", "https://example.com:8443/@scope/m.zip", "a/b/c@1.0"])(
  "leaves %s as it is",
  (text) => expect(maskSource(text)).toBe(text),
);

test.each([
  ["modules/vpc", '"./modules/vpc"'],
  ["..", '"../"'],
  ["gitlab.com/org/repo", '"git::https://gitlab.com/org/repo"'],
  ["ns/name/AWS", "lower-case"],
  ["deploy@example.com:org/repo.git", "git::ssh://"],
])("says how to mend %s", (text, advice) => {
  expect(parseModuleSource(text, "terraform").message).toContain(advice);
});
