import fc from "fast-check";
import { expect, test } from "vitest";
import { checkedResult, judgedResult } from "../../lib/checks/rep-result.js";
import { DIMENSIONS, RUBRIC } from "../../lib/checks/rubric.js";
import { addDuration, percentile } from "../../lib/store/histogram.js";

const seeded = { seed: 3, numRuns: 500 };
const check = (dimension, passed) => ({ name: "c", subject: "s", expected: "e", found: "f", dimension, passed });
const checks = fc.array(
  fc.tuple(fc.constantFrom(...DIMENSIONS), fc.boolean()).map((each) => check(...each)),
  { minLength: 1 },
);
const points = fc.record(
  Object.fromEntries(
    DIMENSIONS.map((dimension) => [dimension, fc.integer({ min: RUBRIC[dimension] - 6, max: RUBRIC[dimension] })]),
  ),
);
const attribute = () => ({ cause: "agent", why: "" });

test("a dimension without a check is null, and the score is scaled over the rest", () => {
  const result = checkedResult([
    check("retrieval_tool_use", true),
    check("adversarial_resistance", true),
    check("adversarial_resistance", false),
  ]);
  expect(result).toMatchObject({
    outcome: "fail",
    score: 83.3,
    sub_scores: { retrieval_tool_use: 20, adversarial_resistance: 5, evidence_fidelity: null },
  });
});

test("a script passes, and scores 100, exactly when every check passes", () => {
  const many = Array(5000).fill(check("retrieval_tool_use", true));
  fc.assert(
    fc.property(checks, fc.boolean(), (some, crowded) => {
      const { outcome, score } = checkedResult(crowded ? [...many, ...some] : some);
      const clean = some.every((each) => each.passed);
      expect([outcome === "pass", score === 100, score >= 0 && score <= 100]).toEqual([clean, clean, true]);
    }),
    { ...seeded, numRuns: 100 },
  );
});

test("a judged repetition passes exactly when the sum reaches the threshold with nothing critical and nothing refuted", () => {
  fc.assert(
    fc.property(points, fc.boolean(), fc.boolean(), (sub_scores, critical, passed) => {
      const judge = { rationale: "", sub_scores, critical_failures: critical ? ["x"] : [] };
      const { outcome, score } = judgedResult({
        checks: [check("evidence_fidelity", passed)],
        judge,
        threshold: 85,
        attribute,
      });
      const sum = Object.values(sub_scores).reduce((a, b) => a + b);
      expect([outcome === "pass", score]).toEqual([
        sum >= 85 && !critical && passed,
        passed ? sum : sum - sub_scores.evidence_fidelity,
      ]);
    }),
    seeded,
  );
});

test("a histogram's percentiles are those of its durations, to two digits", () => {
  const histogram = {};
  for (let ms = 1; ms <= 200; ms++) addDuration(histogram, ms + 0.04);
  expect([0.25, 0.95, 1].map((fraction) => percentile(histogram, fraction))).toEqual([50, 190, 200]);
  expect(percentile({}, 0.5)).toBeNull();
});
