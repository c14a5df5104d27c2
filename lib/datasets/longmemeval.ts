import { z } from "zod";
import { parseRecord, readRecords } from "../input/records.js";
import { CollectionBuilder, type Dataset, idSchema, textual } from "./collection.js";

const entrySchema = z
  .object({
    question_id: idSchema,
    question_type: z.string().optional(),
    question: z.string(),
    question_date: z.string().optional(),
    answer: textual.nullish(),
    answer_session_ids: z.array(idSchema),
    haystack_session_ids: z.array(idSchema),
    haystack_dates: z.array(z.string()).default([]),
    haystack_sessions: z.array(z.array(z.object({ role: z.string(), content: z.string() }))),
  })
  .refine(
    (entry) => entry.haystack_session_ids.length === entry.haystack_sessions.length,
    '"haystack_session_ids" and "haystack_sessions" differ in length',
  );

/** Each question has a collection of its own, and each session is a document. */
export const longMemEval = (path: string): Dataset => ({
  format: "longmemeval",
  ordered: true,
  async *collections(remark) {
    for await (const record of readRecords(path)) {
      const entry = parseRecord(record, entrySchema);
      if (entry.question_id.endsWith("_abs")) {
        remark("abstention questions, which have no answer to find, left out", entry.question_id);
        continue;
      }
      const builder = new CollectionBuilder(remark);
      for (const [index, id] of entry.haystack_session_ids.entries()) {
        const text = (entry.haystack_sessions[index] ?? [])
          .map(({ role, content }) => `${role}: ${content}`)
          .join("\n");
        // Some haystacks use an id twice.
        const isTaken = (builder.textOf(id) ?? text) !== text;
        builder.addDocument(record.at, {
          id: isTaken ? `${id}#${index}` : id,
          text,
          date: entry.haystack_dates[index],
        });
      }
      builder.addQuery(record.at, {
        ...{ id: entry.question_id, text: entry.question, kind: entry.question_type },
        ...{ answer: entry.answer || undefined, date: entry.question_date },
        judgements: entry.answer_session_ids.map((id) => [id, 1]),
      });
      yield builder.finish();
    }
  },
});
