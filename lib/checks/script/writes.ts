import { z } from "zod";
import { type Check, defineCheck, equals } from "./check.js";

export const duplicate = defineCheck({
  schema: z.boolean().describe("Whether the write is reported as a duplicate."),
  field: "duplicate",
  dimension: "reasoning_correctness",
  shrink: { wholeText: true },
  decide: (wanted, { result }) => ({
    passed: wanted === Boolean(result.duplicate),
    expected: wanted ? "a duplicate to be reported" : "no duplicate to be reported",
    found: result.duplicate ? "it reported as a duplicate" : "it accepted as new",
    manner: `${wanted}`,
  }),
});

export const duplicate_of = defineCheck({
  schema: z.string().min(1).describe("If the reply names the original, it is this document."),
  names: "documents",
  field: "duplicate_of",
  dimension: "evidence_fidelity",
  shrink: { wholeText: true },
  decide(label, { result, documentOf }) {
    const { source_id } = documentOf(label);
    return equals("duplicate_of", source_id, result.duplicate_of ?? source_id);
  },
});

/** A check of the flag by which a reply says that the write took effect. */
const reports = (field: "deleted" | "updated"): Check<boolean> => ({
  schema: z.boolean().describe(`Whether the reply says that something was ${field}.`),
  field,
  needs: [field],
  dimension: "reasoning_correctness",
  decide: (wanted, { result }) => ({ ...equals(field, wanted, result[field]), manner: `${result[field]}` }),
});

export const deleted = reports("deleted");
export const updated = reports("updated");
