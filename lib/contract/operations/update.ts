import { z } from "zod";
import { defineOperation, domain, source_id } from "../operation.js";

export const update = defineOperation({
  tool: "brain_update",
  description: "Replace the text of a stored document. Nothing else about it changes.",
  effect: "changes",
  args: z.object({ source_id, content: z.string(), domain }),
  subject: "source_id",
  reply: z.object({ updated: z.boolean() }),
  fields: { updated: "updated", id: "source_id" },
  read: ([row]) => ({ updated: row ? row.flag("updated") : false, id: row?.text("id") }),
});
