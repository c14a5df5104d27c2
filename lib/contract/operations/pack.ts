import { z } from "zod";
import { defineOperation, documentReply, domain, query, readItems } from "../operation.js";

/** A context pack's budget counts this many characters as a token. */
export const CHARACTERS_PER_TOKEN = 4;

export const pack = defineOperation({
  tool: "brain_context_pack",
  description: "Get the evidence on a query as exact quotations with their source ids, within a budget of tokens.",
  effect: "reads",
  args: z.object({
    query,
    max_tokens: z.int().min(1).default(2000).describe("Four characters count as a token."),
    domain,
  }),
  subject: "query",
  reply: z.object({ items: z.array(documentReply.pick({ source_id: true, content: true })) }),
  lists: true,
  items: "items",
  fields: { id: "source_id", text: "content" },
  needsField: ["text", "id"],
  read: readItems,
});
