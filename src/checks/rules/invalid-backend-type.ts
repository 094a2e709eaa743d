import { ENGINES, otherEngine, otherEngineAdvice } from "../../engines/engines.js";
import { didYouMean, listOf, quote } from "../../util/wording.js";
import { builtInRule } from "../rule.js";

const CODE = "invalid-backend-type";

/** A root's backend must be one that its engine has. */
export const invalidBackendType = builtInRule(CODE, {
  root({ config, diagnostics }, report) {
    const { backend } = config.module;
    const engine = ENGINES[config.module.engine];
    if (!backend || engine.backends.includes(backend.type) || diagnostics.some(({ code }) => code === CODE)) return;
    const advice = otherEngine(engine).backends.includes(backend.type)
      ? ` ${otherEngineAdvice(engine)}`
      : didYouMean(backend.type, engine.backends) || ` Choose ${listOf(engine.backends)}.`;
    report(backend.range, `${engine.title} has no backend ${quote(backend.type)}.${advice}`);
  },
});
