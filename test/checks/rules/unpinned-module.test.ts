import { expect, test } from "vitest";
import { calls, installed, places, REMOTE } from "../support.js";

const CODE = "unpinned-module";

test.each([
  ["acme/net/aws", "", 1],
  ["acme/net/aws", 'version = "~> 1.0"', 0],
  ["github.com/acme/net", "", 1],
  ["git@example.com:acme/net.git//sub?depth=1", "", 1],
  ["github.com/acme/net?ref=v1", "", 0],
  ["https://example.com/net-1.0.zip", "", 0],
  ["./a", "", 0],
])("%s %s", (source, more, count) => {
  expect(places(CODE, { "main.tf": calls("a", source, more), "a/main.tf": "" })).toHaveLength(count);
});

test("leaves the calls of a downloaded module alone", () => {
  expect(places(CODE, { "main.tf": calls("far", REMOTE), ...installed("far", calls("b", "acme/net/aws")) })).toEqual(
    [],
  );
});
