import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Judgements } from "../checks/retrieval/metrics.js";
import { UsageError } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";
import { parseRecord, readRecords } from "../input/records.js";
import { streamLines } from "../input/text-file.js";
import { CollectionBuilder, type Dataset, idSchema, titled } from "./collection.js";

const entrySchema = z.object({ _id: idSchema, title: z.string().nullish(), text: z.string() });

export const isBeir = (folder: string): boolean => existsSync(join(folder, "qrels"));

async function readJudgements(path: string): Promise<Map<string, { at: string; judgements: Judgements }>> {
  const byQuery = new Map<string, { at: string; judgements: Judgements }>();
  for await (const { line, text } of streamLines(path, LIMITS.collectionFileBytes)) {
    const cells = text.trim().split(text.includes("\t") ? / *\t */ : / +/);
    const [at, [query = "", document = "", grade = ""]] = [`${path}:${line}`, cells];
    if (!text.trim() || (!byQuery.size && /^[a-z]+$/i.test(grade))) continue;
    if (cells.length !== 3 || !/^-?\d+(\.0+)?$/.test(grade))
      throw new UsageError(`${at}: a judgement is a query's id, a document's id and a whole number, parted by tabs`);
    const entry = byQuery.get(query) ?? { at, judgements: [] };
    entry.judgements.push([document, Number(grade)]);
    byQuery.set(query, entry);
  }
  return byQuery;
}

/** `corpus.jsonl`, `queries.jsonl` and `qrels/SPLIT.tsv`. Only the queries that the split judges count. */
export function beir(folder: string, split = "test"): Dataset {
  const splits = readdirSync(join(folder, "qrels")).flatMap((name) => /^(.+)\.tsv$/.exec(name)?.[1] ?? []);
  if (!splits.includes(split))
    throw new UsageError(
      `${join(folder, "qrels", `${split}.tsv`)}: no such file${splits.length ? `; --split can be ${splits.join(", ")}` : ""}`,
    );
  return {
    format: "beir",
    ordered: false,
    async *collections(remark) {
      const builder = new CollectionBuilder(remark);
      const judged = await readJudgements(join(folder, "qrels", `${split}.tsv`));
      const unseen = new Map(judged);
      for await (const record of readRecords(join(folder, "queries.jsonl"))) {
        const { _id: id, text } = parseRecord(record, entrySchema);
        const { judgements } = judged.get(id) ?? {};
        if (judgements) builder.addQuery(record.at, { id, text, judgements });
        unseen.delete(id);
      }
      for (const [id, { at }] of unseen)
        remark("judged questions that queries.jsonl lacks, left out", `${id} at ${at}`);
      for await (const record of readRecords(join(folder, "corpus.jsonl"))) {
        const { _id: id, title, text } = parseRecord(record, entrySchema);
        builder.addDocument(record.at, { id, text: titled(title, text) });
      }
      yield builder.finish();
    },
  };
}
