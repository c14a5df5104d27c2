import { z } from "zod";
import {
  DOCUMENT_FIELDS,
  defineOperation,
  documentReply,
  domain,
  metadata,
  readItems,
  source_id,
  tags,
} from "../operation.js";

export const fetch = defineOperation({
  tool: "brain_fetch",
  description: "Get one document by its source id.",
  effect: "reads",
  args: z.object({ source_id, domain }),
  subject: "source_id",
  needsIds: true,
  reply: z.discriminatedUnion("found", [
    z.object({ found: z.literal(false) }),
    documentReply.extend({ found: z.literal(true), tags: tags.nullish(), metadata: metadata.nullish() }),
  ]),
  fields: { ...DOCUMENT_FIELDS, found: "found", tags: "tags", metadata: "metadata" },
  needsField: ["text", "id"],
  read: (rows) => readItems(rows.filter((row) => row.flag("found") !== false)),
});
