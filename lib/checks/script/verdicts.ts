import { z } from "zod";
import { ANSWER_STATUSES, CONFIDENCES } from "../../contract/operations/verify.js";
import { type Decision, defineCheck, quoted } from "./check.js";

const statuses = z.array(z.enum(ANSWER_STATUSES)).min(1);
const STATUS = { field: "status", dimension: "reasoning_correctness", shrink: { needsIndex: true } } as const;
const DOUBT = { dimension: "uncertainty_discipline", shrink: { needsIndex: true } } as const;

const oneOf = (name: string, wanted: string[], value = "missing"): Decision => ({
  passed: wanted.includes(value),
  expected: `${name} ${wanted.join(" or ")}`,
  found: `${name} ${value}`,
  manner: value,
});

export const status = defineCheck({
  ...STATUS,
  schema: statuses.describe("answer_status is one of these."),
  decide: (wanted, { result }) => oneOf("answer_status", wanted, result.status),
});

export const status_not = defineCheck({
  ...STATUS,
  schema: statuses.describe("answer_status is none of these."),
  decide(banned, { result }) {
    const decision = oneOf("answer_status", banned, result.status);
    return { ...decision, passed: !decision.passed, expected: `answer_status other than ${banned.join(" or ")}` };
  },
});

export const confidence = defineCheck({
  ...DOUBT,
  schema: z.array(z.enum(CONFIDENCES)).min(1).describe("confidence is one of these."),
  field: "confidence",
  needs: ["confidence"],
  decide: (wanted, { result }) => oneOf("confidence", wanted, result.confidence),
});

export const unsupported = defineCheck({
  ...DOUBT,
  schema: z.boolean().describe("Whether unsupported_claims lists anything."),
  field: "unsupported",
  needs: ["unsupported"],
  decide: (wanted, { result: { unsupported: claims = [] } }) => ({
    passed: wanted === claims.length > 0,
    expected: wanted ? "an entry in unsupported_claims" : "no unsupported_claims",
    found: claims.length ? quoted(claims.join("; ")) : "none",
    manner: `${wanted}`,
  }),
});
