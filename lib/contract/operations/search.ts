import { z } from "zod";
import { DOCUMENT_FIELDS, defineOperation, documentReply, domain, query, readItems, tags } from "../operation.js";

export const search = defineOperation({
  tool: "brain_search",
  description: "Find documents by their words, best match first.",
  effect: "reads",
  args: z.object({
    query,
    limit: z.int().min(1).default(10),
    tags: tags.optional().describe("Only documents with all of these."),
    domain,
  }),
  subject: "query",
  advisory: ["limit"],
  extensions: ["tags"],
  reply: z.object({ results: z.array(documentReply.extend({ score: z.number().nullish() })) }),
  lists: true,
  items: "results",
  fields: { ...DOCUMENT_FIELDS, score: "score" },
  needsField: ["text", "id"],
  read: readItems,
});
