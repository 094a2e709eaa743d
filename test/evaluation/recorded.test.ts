import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hasErrors } from "../../src/diagnostics/diagnostic.js";
import { DATA, EXPRESSIONS, run, show } from "./console.js";

const answers = JSON.parse(readFileSync(`${DATA}/answers.json`, "utf8"));

test.each(["terraform", "opentofu"])(
  "each expression has the answer of %s, or says that it has none",
  async (engine) => {
    const unevaluated = [];
    for (const text of EXPRESSIONS) {
      const { value, diagnostics } = run(text, engine);
      // The release of OpenTofu that was recorded has no convert().
      const own = text.includes("convert(") ? undefined : answers[engine][text];
      expect.soft(diagnostics.map(({ detail }) => detail).join(), text).not.toContain("hunter2");
      if (diagnostics.length > 0) expect.soft(value.kind, text).toBe("unknown");
      if (diagnostics.length > 0 && !hasErrors(diagnostics)) unevaluated.push(`${text}\n`);
      else expect.soft(hasErrors(diagnostics) ? "error" : show(value), text).toBe(own ?? answers.terraform[text]);
    }
    await expect(unevaluated.join("")).toMatchFileSnapshot(`${DATA}/unevaluated.txt`);
  },
);
