import { z } from "zod";
import { defineOperation, domain, metadata, source_id, tags } from "../operation.js";

export const ingest = defineOperation({
  tool: "brain_ingest",
  description: "Store a document. Content that is already stored is reported as a duplicate, and is not stored again.",
  effect: "stores",
  args: z.object({
    source_id,
    content: z.string(),
    title: z.string().default(""),
    version: z.int().optional().describe("A higher version replaces a lower one. Default: the stored version, or 1."),
    tags: tags.optional(),
    metadata: metadata.optional(),
    domain,
  }),
  subject: "source_id",
  extensions: ["tags", "metadata"],
  reply: z.object({ source_id: z.string(), duplicate_detected: z.boolean(), duplicate_of: z.string().nullish() }),
  fields: { id: "source_id", duplicate: "duplicate_detected", duplicate_of: "duplicate_of" },
  read([row]) {
    const duplicate = row?.flag("duplicate") ?? false;
    const id = row?.text("id") ?? (row?.maps("id") && !duplicate ? row.missing("id") : undefined);
    return { id, duplicate, duplicate_of: row?.text("duplicate_of") };
  },
});
