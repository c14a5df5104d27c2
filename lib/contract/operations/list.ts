import { z } from "zod";
import { defineOperation, domain, readItems } from "../operation.js";

export const list = defineOperation({
  tool: "brain_list",
  description: "List the source ids of the stored documents, a page at a time.",
  effect: "reads",
  args: z.object({ cursor: z.string().optional().describe("The `next` of the page before."), domain }),
  needsIds: true,
  reply: z.object({ source_ids: z.array(z.string()), next: z.string().nullish() }),
  lists: true,
  items: "source_ids",
  fields: { id: "." },
  needsField: ["id"],
  read: readItems,
});
