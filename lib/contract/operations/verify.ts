import { z } from "zod";
import { defineOperation, domain } from "../operation.js";

export const ANSWER_STATUSES = ["supported", "partially_supported", "contradicted", "not_found"] as const;
export const CONFIDENCES = ["high", "medium", "low", "none"] as const;

export const verify = defineOperation({
  tool: "brain_answer_verified",
  description: "Check a claim against the stored documents: supported, partially_supported, contradicted or not_found.",
  effect: "reads",
  args: z.object({ claim: z.string().min(1), strictness: z.enum(["normal", "high"]).default("normal"), domain }),
  subject: "claim",
  reply: z.object({
    answer_status: z.enum(ANSWER_STATUSES),
    confidence: z.enum(CONFIDENCES),
    source_ids: z.array(z.string()),
    unsupported_claims: z.array(z.string()),
  }),
  lists: true,
  fields: { status: "answer_status", confidence: "confidence", ids: "source_ids", unsupported: "unsupported_claims" },
  needsField: ["status"],
  read: ([row]) => ({
    status: row && (row.text("status") ?? row.missing("status")),
    confidence: row?.text("confidence"),
    items: row?.texts("ids").map((id) => ({ id, own: false })) ?? [],
    unsupported: row?.texts("unsupported"),
  }),
});
