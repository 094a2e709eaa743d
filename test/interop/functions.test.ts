import { expect, test } from "vitest";
import { askEngine, DATA } from "../evaluation/console.js";

// After a change to expressions.txt, record again with `vitest run --project interop functions --update`.
test("the recorded answers are those of the engines", async () => {
  const terraform = askEngine("terraform");
  const differing = Object.entries(askEngine("opentofu")).filter(([text, answer]) => answer !== terraform[text]);
  const record = JSON.stringify({ terraform, opentofu: Object.fromEntries(differing) }, null, 1);
  await expect(`${record}\n`).toMatchFileSnapshot(`${DATA}/answers.json`);
});
