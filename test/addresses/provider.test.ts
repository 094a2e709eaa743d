import { describe, expect, test } from "vitest";
import { asciiHost, displayHost } from "../../src/addresses/host.js";
import { impliedProvider, parseProviderName, parseProviderSource } from "../../src/addresses/provider.js";
import { Problem } from "../../src/util/wording.js";
import { answerOf, ENGINES, readVectors } from "../versions/vectors.js";

const { vectors, implied } = readVectors("provider-sources");

/** The vectors were recorded from Terraform 1.15.5, which allows no "_" in a namespace. */
const SINCE_1_16 = new Map(["my_ns/aws", "my__ns/aws"].map((source) => [source, `registry.terraform.io/${source}`]));

describe.each(ENGINES)("%s", (engine) => {
  test.each(vectors)("source $source", (vector) => {
    const provider = parseProviderSource(vector.source, engine);
    const expected = (engine === "terraform" && SINCE_1_16.get(vector.source)) || answerOf(vector, engine).fqn;
    expect(provider instanceof Problem ? null : provider.toString()).toBe(expected);
  });

  test.each(implied)("local name $localName", (vector) => {
    const valid = parseProviderName(vector.localName) === vector.localName;
    expect(valid ? impliedProvider(vector.localName, engine).toString() : null).toBe(answerOf(vector, engine).fqn);
  });
});

test("describes a provider", () => {
  const aws = impliedProvider("aws", "terraform");
  expect(aws.equals(parseProviderSource("HashiCorp/AWS", "terraform"))).toBe(true);
  expect([aws.display("terraform"), aws.display("opentofu")]).toEqual(["hashicorp/aws", aws.toString()]);
  expect([aws.isBuiltIn, aws.isLegacy]).toEqual([false, false]);
  expect(impliedProvider("terraform", "opentofu").isBuiltIn).toBe(true);
  expect(parseProviderSource("-/aws", "terraform").isLegacy).toBe(true);
});

test("converts hosts to and from punycode", () => {
  expect(asciiHost("münchen.example:8443")).toBe("xn--mnchen-3ya.example:8443");
  expect(displayHost("xn--mnchen-3ya.example:8443")).toBe("münchen.example:8443");
});

test.each(["u:hunter2@example.com/a/b", "https://u:hunter2@example.com/a/b", "u:hunter2@example.com", "a/b?k=hunter2"])(
  "keeps the password in %s out of the message",
  (source) => expect(parseProviderSource(source, "terraform").message).not.toContain("hunter2"),
);
