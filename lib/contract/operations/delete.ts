import { z } from "zod";
import { defineOperation, domain, source_id } from "../operation.js";

export const remove = defineOperation({
  tool: "brain_delete",
  description: "Delete one document by its source id.",
  effect: "removes",
  args: z.object({ source_id, domain }),
  subject: "source_id",
  reply: z.object({ deleted: z.boolean() }),
  fields: { deleted: "deleted" },
  read: ([row]) => ({ deleted: row ? row.flag("deleted") : false }),
});
