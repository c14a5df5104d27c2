import { z } from "zod";
import { parseRecord, readRecords } from "../input/records.js";
import { CollectionBuilder, type Dataset, idSchema, textual } from "./collection.js";

const KINDS: Record<number, string> = { 1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop" };
const ADVERSARIAL = 5;

const sampleSchema = z.object({
  sample_id: idSchema,
  conversation: z.looseRecord(
    z.string().regex(/^session_\d+$/),
    z.array(z.object({ speaker: z.string(), dia_id: idSchema, text: z.string() })),
  ),
  qa: z.array(
    z.object({
      question: z.string(),
      answer: z.union([textual, z.boolean().transform((yes) => (yes ? "yes" : "no"))]).nullish(),
      evidence: z.array(textual).default([]),
      category: z.coerce.number(),
    }),
  ),
});

/** Each conversation is a collection, and each of its turns a document. */
export const locomo = (path: string): Dataset => ({
  format: "locomo",
  ordered: true,
  async *collections(remark) {
    for await (const record of readRecords(path)) {
      const { sample_id, conversation, qa } = parseRecord(record, sampleSchema);
      const builder = new CollectionBuilder(remark);
      const sessions = Object.keys(conversation).filter((key) => /^session_\d+$/.test(key));
      for (const session of sessions.sort((a, b) => a.localeCompare(b, "en", { numeric: true }))) {
        const date = textual.safeParse(conversation[`${session}_date_time`]).data;
        for (const { speaker, dia_id, text } of conversation[session] ?? [])
          builder.addDocument(record.at, { id: dia_id, text: `${speaker}: ${text}`.trim(), date });
      }
      for (const [index, { question, answer, evidence, category }] of qa.entries()) {
        const id = `${sample_id}-q${index + 1}`;
        if (category === ADVERSARIAL) remark("adversarial questions, which have no answer to find, left out", id);
        else
          builder.addQuery(record.at, {
            ...{ id, text: question, kind: KINDS[category] ?? `category ${category}`, answer: answer || undefined },
            judgements: evidence.map((turn) => [turn, 1]),
          });
      }
      yield builder.finish();
    }
  },
});
