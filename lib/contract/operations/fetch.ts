import { z } from "zod";
import { DOCUMENT_FIELDS, defineOperation, documentReply, domain, readItems, source_id } from "../operation.js";

export const fetch = defineOperation({
  tool: "brain_fetch",
  description: "Get one document by its source id.",
  effect: "reads",
  args: z.object({ source_id, domain }),
  subject: "source_id",
  reply: z.discriminatedUnion("found", [
    z.object({ found: z.literal(false) }),
    documentReply.extend({ found: z.literal(true) }),
  ]),
  fields: { ...DOCUMENT_FIELDS, found: "found" },
  needsField: ["text", "id"],
  read: (rows) => readItems(rows.filter((row) => row.flag("found") !== false)),
});
